; A flag and its copy go the same way.

.function: main/0
    allocate_registers %5 local
    .name: 1 a
    .name: 2 scale
    .name: 3 b
    .name: 4 x
    ; A number that the analyser cannot know.
    self %a local
    text %a local %a local
    textlength %a local %a local
    div %a local %a local %a local
    integer %scale local 0
    mul %a local %a local %scale local
    copy %b local %a local
    if %a local +1 else1
    text %x local "hi"
    .mark: else1
    if %b local +1 else2
    print %x local
    .mark: else2
    izero %0 local
    return
.end
