; A loop drains a vector; a pointer to element 0 is followed after that.
.function: main/0
    allocate_registers %4 local
    .name: 1 v
    .name: 2 tmp
    .name: 3 p
    vector %v local
    vpush %v local (integer %tmp local 1) local
    vpush %v local (integer %tmp local 2) local
    vat %p local %v local (integer %tmp local 0) local
    .mark: again
    vpop void %v local void
    if %v local again
    print *p local ; error[expired-pointer]
    izero %0 local
    return
.end
