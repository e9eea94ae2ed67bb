; A message pinned as a text before a branch is decremented in one of its arms.

.function: main/0
    allocate_registers %5 local
    .name: 1 me
    .name: 2 shorten
    .name: 3 payload
    .name: 4 size
    self %me local
    text %payload local "seven"
    send %me local %payload local
    receive %payload local 1s
    textlength %size local %payload local
    print %size local
    integer %shorten local 1
    if %shorten local +1 show
    idec %payload local ; error[type-mismatch]
    .mark: show
    print %payload local
    izero %0 local
    return
.end
