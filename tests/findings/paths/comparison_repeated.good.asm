; One comparison, made twice, comes out the same.

.function: main/0
    allocate_registers %6 local
    .name: 1 a
    .name: 2 scale
    .name: 3 z
    .name: 4 c
    .name: 5 x
    ; A number that the analyser cannot know.
    self %a local
    text %a local %a local
    textlength %a local %a local
    div %a local %a local %a local
    integer %scale local 0
    mul %a local %a local %scale local
    izero %z local
    gt %c local %a local %z local
    if %c local +1 else1
    text %x local "hi"
    .mark: else1
    gt %c local %a local %z local
    if %c local +1 else2
    print %x local
    .mark: else2
    izero %0 local
    return
.end
