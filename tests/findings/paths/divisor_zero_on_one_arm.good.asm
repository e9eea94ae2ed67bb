; The correction of divisor_zero_on_one_arm.bad.asm.
.function: main/1
    allocate_registers %3 local
    vlen %1 local %0 parameters
    integer %2 local 4
    if %1 local +1 divide
    integer %2 local 2
    .mark: divide
    div %1 local %1 local %2 local
    print %1 local
    izero %0 local
    return
.end
