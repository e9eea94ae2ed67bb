; All is constant: the search finds nothing, and leaves the index at the length.
.function: main/0
    allocate_registers %7 local
    vector %2 local
    vpush %2 local (integer %3 local 1) local
    vpush %2 local (integer %3 local 2) local
    integer %6 local 2
    integer %1 local 9
    izero %3 local
    .mark: search
    if (lt %4 local %3 local %6 local) local +1 after
    if (eq %4 local %1 local *(vat %5 local %2 local %3 local) local) local after +1
    iinc %3 local
    jump search
    .mark: after
    print *(vat %5 local %2 local %3 local) local ; error[index-out-of-range]
    izero %0 local
    return
.end
