; A function gives a value and a flag that says its type.

.function: parse/1
    allocate_registers %5 local
    .name: 1 c
    .name: 2 r
    .name: 3 v
    .name: 4 ok
    move %c local %0 parameters
    vector %r local
    if %c local +1 else1
    integer %v local 5
    vpush %r local %v local
    integer %ok local 1
    jump fi1
    .mark: else1
    text %v local "a"
    vpush %r local %v local
    izero %ok local
    .mark: fi1
    vpush %r local %ok local
    move %0 local %r local
    return
.end

.function: main/0
    allocate_registers %6 local
    .name: 1 c
    .name: 2 scale
    .name: 3 r
    .name: 4 ok
    .name: 5 v
    ; A number that the analyser cannot know.
    self %c local
    text %c local %c local
    textlength %c local %c local
    div %c local %c local %c local
    integer %scale local 0
    mul %c local %c local %scale local
    frame %1
    copy %0 arguments %c local
    call %r local parse/1
    vpop %ok local %r local
    vpop %v local %r local
    if %ok local +1 else2
    iinc %v local
    .mark: else2
    print %v local
    izero %0 local
    return
.end
