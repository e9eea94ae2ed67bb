; Nothing was pushed before the loop pops.

.function: main/0
    allocate_registers %7 local
    .name: 1 v
    .name: 2 n
    .name: 3 scale
    .name: 4 j
    .name: 5 more
    .name: 6 x
    vector %v local
    ; A number that the analyser cannot know.
    self %n local
    text %n local %n local
    textlength %n local %n local
    div %n local %n local %n local
    integer %scale local 3
    mul %n local %n local %scale local
    izero %j local
    .mark: loop1
    lt %more local %j local %n local
    if %more local +1 done1
    vpop %x local %v local ; error[index-out-of-range]
    print %x local
    iinc %j local
    jump loop1
    .mark: done1
    izero %0 local
    return
.end
