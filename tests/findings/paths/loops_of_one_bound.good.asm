; The second loop runs only if the first did.

.function: main/0
    allocate_registers %7 local
    .name: 1 n
    .name: 2 scale
    .name: 3 i
    .name: 4 more
    .name: 5 last
    .name: 6 j
    ; A number that the analyser cannot know.
    self %n local
    text %n local %n local
    textlength %n local %n local
    div %n local %n local %n local
    integer %scale local 2
    mul %n local %n local %scale local
    izero %i local
    .mark: loop1
    lt %more local %i local %n local
    if %more local +1 done1
    copy %last local %i local
    iinc %i local
    jump loop1
    .mark: done1
    izero %j local
    .mark: loop2
    lt %more local %j local %n local
    if %more local +1 done2
    print %last local
    iinc %j local
    jump loop2
    .mark: done2
    izero %0 local
    return
.end
