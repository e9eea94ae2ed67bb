; A loop runs one past the end, with the bound on the left of its comparison.
.function: main/0
    allocate_registers %7 local
    vector %1 local
    vpush %1 local (integer %2 local 1) local
    vpush %1 local (integer %2 local 2) local
    izero %3 local
    integer %4 local 2
    .mark: top
    gte %5 local %4 local %3 local
    if %5 local +1 done
    nop
    vat %6 local %1 local %3 local ; error[index-out-of-range]
    print *6 local
    iinc %3 local
    jump top
    .mark: done
    izero %0 local
    return
.end
