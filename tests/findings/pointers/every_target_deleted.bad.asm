; Whichever target the loop chose, it is gone.

.function: main/0
    allocate_registers %8 local
    .name: 1 n
    .name: 2 scale
    .name: 3 v
    .name: 4 w
    .name: 5 best
    .name: 6 i
    .name: 7 more
    ; A number that the analyser cannot know.
    self %n local
    text %n local %n local
    textlength %n local %n local
    div %n local %n local %n local
    integer %scale local 2
    mul %n local %n local %scale local
    integer %v local 1
    integer %w local 1
    ptr %best local %v local
    izero %i local
    .mark: loop1
    lt %more local %i local %n local
    if %more local +1 done1
    print *best local
    ptr %best local %w local
    iinc %i local
    jump loop1
    .mark: done1
    delete %v local
    delete %w local
    print *best local ; error[expired-pointer]
    izero %0 local
    return
.end
