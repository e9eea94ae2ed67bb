; Last round's value is not this round's.

.function: main/0
    allocate_registers %10 local
    .name: 1 x
    .name: 2 scale
    .name: 3 y
    .name: 4 n
    .name: 5 i
    .name: 6 more
    .name: 7 c
    .name: 8 y2
    .name: 9 nope
    ; A number that the analyser cannot know.
    self %x local
    text %x local %x local
    textlength %x local %x local
    div %x local %x local %x local
    integer %scale local 1
    mul %x local %x local %scale local
    ; A number that the analyser cannot know.
    self %y local
    text %y local %y local
    textlength %y local %y local
    div %y local %y local %y local
    integer %scale local 2
    mul %y local %y local %scale local
    integer %n local 2
    izero %i local
    .mark: loop1
    lt %more local %i local %n local
    if %more local +1 done1
    lt %c local %x local %y local
    if %c local +1 out
    if %i local +1 else2
    copy %y2 local %y local
    eq %c local %y local %y2 local
    if %c local +1 else3
    print %nope local ; error[empty-register]
    .mark: else3
    .mark: else2
    move %x local %y local
    ; A number that the analyser cannot know.
    self %y local
    text %y local %y local
    textlength %y local %y local
    div %y local %y local %y local
    integer %scale local 3
    mul %y local %y local %scale local
    iinc %i local
    jump loop1
    .mark: done1
    .mark: out
    nop
    izero %0 local
    return
.end
