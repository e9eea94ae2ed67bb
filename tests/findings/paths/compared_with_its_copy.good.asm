; A value is not less than its copy.

.function: main/0
    allocate_registers %6 local
    .name: 1 b
    .name: 2 scale
    .name: 3 d
    .name: 4 c
    .name: 5 nope
    ; A number that the analyser cannot know.
    self %b local
    text %b local %b local
    textlength %b local %b local
    div %b local %b local %b local
    integer %scale local 0
    mul %b local %b local %scale local
    copy %d local %b local
    lt %c local %b local %d local
    if %c local +1 else1
    print %nope local
    .mark: else1
    nop
    izero %0 local
    return
.end
