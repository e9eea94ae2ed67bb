; Going on past the fault must not hide it from the next round.

.function: main/0
    allocate_registers %8 local
    .name: 1 n
    .name: 2 scale
    .name: 3 r
    .name: 4 x
    .name: 5 j
    .name: 6 more
    .name: 7 q
    ; A number that the analyser cannot know.
    self %n local
    text %n local %n local
    textlength %n local %n local
    div %n local %n local %n local
    integer %scale local 1
    mul %n local %n local %scale local
    vector %r local
    text %x local "n"
    vpush %r local %x local
    izero %j local
    .mark: loop1
    lt %more local %j local %n local
    if %more local +1 done1
    vat %q local %r local %j local
    iinc *q local ; error[type-mismatch]
    iinc %j local
    jump loop1
    .mark: done1
    izero %0 local
    return
.end
