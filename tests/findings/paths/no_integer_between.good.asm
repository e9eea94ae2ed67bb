; No integer lies between 0 and 1.

.function: main/0
    allocate_registers %9 local
    .name: 1 b
    .name: 2 scale
    .name: 3 v
    .name: 4 one
    .name: 5 c
    .name: 6 i
    .name: 7 more
    .name: 8 x
    ; A number that the analyser cannot know.
    self %b local
    text %b local %b local
    textlength %b local %b local
    div %b local %b local %b local
    integer %scale local 0
    mul %b local %b local %scale local
    vector %v local
    integer %one local 1
    lt %c local %b local %one local
    if %c local +1 else1
    izero %i local
    .mark: loop2
    lt %more local %i local %b local
    if %more local +1 done2
    vpop %x local %v local ; warning[unused-value]
    iinc %i local
    jump loop2
    .mark: done2
    .mark: else1
    nop
    izero %0 local
    return
.end
