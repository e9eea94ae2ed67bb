; A flag that a search sets guards the value that the search stored.
.function: main/1
    allocate_registers %7 local
    move %1 local %0 parameters
    vlen %1 local %1 local
    idec %1 local
    izero %2 local
    izero %3 local
    .mark: round
    if (lt %4 local %3 local %1 local) local +1 after
    text %5 local %3 local
    if (eq %4 local %3 local (integer %6 local 2) local) local +1 next
    integer %2 local 1
    jump after
    .mark: next
    iinc %3 local
    jump round
    .mark: after
    if %2 local +1 done
    print %5 local
    .mark: done
    izero %0 local
    return
.end
