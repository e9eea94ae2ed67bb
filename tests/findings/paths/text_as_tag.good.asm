; A literal text chooses the arm.

.function: show/2
    allocate_registers %5 local
    .name: 1 kind
    .name: 2 v
    .name: 3 k
    .name: 4 c
    move %kind local %0 parameters
    move %v local %1 parameters
    text %k local "num"
    texteq %c local %kind local %k local
    if %c local +1 else1
    iinc %v local
    jump fi1
    .mark: else1
    textlength %v local %v local
    .mark: fi1
    print %v local
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 k
    .name: 2 v
    text %k local "num"
    integer %v local 2
    frame %2
    copy %0 arguments %k local
    copy %1 arguments %v local
    call void show/2
    izero %0 local
    return
.end
