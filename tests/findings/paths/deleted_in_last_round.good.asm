; The counter says that the round which deletes is the last.

.function: main/0
    allocate_registers %7 local
    .name: 1 n
    .name: 2 one
    .name: 3 t
    .name: 4 i
    .name: 5 more
    .name: 6 c
    integer %n local 2
    integer %one local 1
    text %t local "x"
    izero %i local
    .mark: loop1
    lt %more local %i local %n local
    if %more local +1 done1
    print %t local
    eq %c local %i local %one local
    if %c local +1 else2
    delete %t local
    .mark: else2
    iinc %i local
    jump loop1
    .mark: done1
    izero %0 local
    return
.end
