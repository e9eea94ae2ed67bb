; A tag cannot equal both 1 and 2.

.function: show/2
    allocate_registers %5 local
    .name: 1 kind
    .name: 2 v
    .name: 3 k
    .name: 4 c
    move %kind local %0 parameters
    move %v local %1 parameters
    integer %k local 1
    eq %c local %kind local %k local
    if %c local +1 else1
    iinc %v local
    .mark: else1
    integer %k local 2
    eq %c local %kind local %k local
    if %c local +1 else2
    textlength %v local %v local
    .mark: else2
    print %v local
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 k
    .name: 2 v
    integer %k local 1
    integer %v local 2
    frame %2
    copy %0 arguments %k local
    copy %1 arguments %v local
    call void show/2
    integer %k local 2
    text %v local "ab"
    frame %2
    copy %0 arguments %k local
    copy %1 arguments %v local
    call void show/2
    izero %0 local
    return
.end
