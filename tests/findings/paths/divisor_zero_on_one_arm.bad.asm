; A divisor is zero on one arm only.
.function: main/1
    allocate_registers %3 local
    vlen %1 local %0 parameters
    integer %2 local 4
    if %1 local +1 divide
    izero %2 local
    .mark: divide
    div %1 local %1 local %2 local ; error[zero-divisor]
    print %1 local
    izero %0 local
    return
.end
