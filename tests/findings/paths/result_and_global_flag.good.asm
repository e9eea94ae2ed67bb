; A global says which type the result has.

.function: parse/1
    allocate_registers %2 local
    .name: 1 c
    move %c local %0 parameters
    if %c local +1 else1
    integer %1 global 1
    integer %0 local 5
    jump fi1
    .mark: else1
    izero %1 global
    text %0 local "a"
    .mark: fi1
    return
.end

.function: main/0
    allocate_registers %4 local
    .name: 1 c
    .name: 2 scale
    .name: 3 r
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
    if %1 global +1 else2
    iinc %r local
    .mark: else2
    print %r local
    izero %0 local
    return
.end
