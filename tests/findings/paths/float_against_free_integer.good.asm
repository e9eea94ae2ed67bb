.function: main/1
    allocate_registers %5 local
    move %1 local %0 parameters
    vlen %1 local %1 local
    float %2 local 0.5
    lt %3 local %2 local %1 local
    if %3 local +1 skip
    integer %4 local 1
    .mark: skip
    print %4 local ; warning[empty-register]
    izero %0 local
    return
.end
