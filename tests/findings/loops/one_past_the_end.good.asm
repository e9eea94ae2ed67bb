; The counter stops short of the length.

.function: main/0
    allocate_registers %7 local
    integer %1 local 10
    integer %2 local 20
    vector %3 local %1 local %2
    vlen %4 local %3 local
    izero %5 local

    .mark: next
    if (lt %6 local %5 local %4 local) local +1 done
    print *(vat %6 local %3 local %5 local) local
    iinc %5 local
    jump next

    .mark: done
    izero %0 local
    return
.end
