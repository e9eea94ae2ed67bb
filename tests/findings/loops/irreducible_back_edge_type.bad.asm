; In a loop with two entries, one half hands the other a float where an integer is needed.

.function: main/0
    allocate_registers %4 local
    .name: 1 level
    .name: 2 left
    .name: 3 cold
    integer %left local 3
    integer %cold local 1
    if %cold local start_whole +1
    float %level local 2.5
    jump fractional
    .mark: start_whole
    integer %level local 2
    .mark: whole
    iinc %level local ; error[type-mismatch]
    itof %level local %level local
    .mark: fractional
    print %level local
    idec %left local
    if %left local whole +1
    izero %0 local
    return
.end
