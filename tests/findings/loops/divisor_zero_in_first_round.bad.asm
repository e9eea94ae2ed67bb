; The counter starts at zero.

.function: main/0
    allocate_registers %7 local
    .name: 1 n
    .name: 2 scale
    .name: 3 total
    .name: 4 i
    .name: 5 more
    .name: 6 q
    ; A number that the analyser cannot know.
    self %n local
    text %n local %n local
    textlength %n local %n local
    div %n local %n local %n local
    integer %scale local 4
    mul %n local %n local %scale local
    integer %total local 100
    izero %i local
    .mark: loop1
    lt %more local %i local %n local
    if %more local +1 done1
    div %q local %total local %i local ; error[zero-divisor]
    print %q local
    iinc %i local
    jump loop1
    .mark: done1
    izero %0 local
    return
.end
