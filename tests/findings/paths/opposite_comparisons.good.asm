; One of `lt` and `gte` holds.

.function: main/0
    allocate_registers %6 local
    .name: 1 a
    .name: 2 scale
    .name: 3 b
    .name: 4 c
    .name: 5 r
    ; A number that the analyser cannot know.
    self %a local
    text %a local %a local
    textlength %a local %a local
    div %a local %a local %a local
    integer %scale local 3
    mul %a local %a local %scale local
    integer %b local 5
    lt %c local %a local %b local
    if %c local +1 else1
    text %r local "less"
    .mark: else1
    gte %c local %a local %b local
    if %c local +1 else2
    text %r local "more"
    .mark: else2
    print %r local
    izero %0 local
    return
.end
