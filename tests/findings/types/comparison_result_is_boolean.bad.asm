; The boolean result of a comparison is added to a counter.

.function: main/0
    allocate_registers %5 local
    .name: 1 score
    .name: 2 threshold
    .name: 3 passed
    .name: 4 tally
    integer %score local 71
    float %threshold local 49.5
    integer %tally local 4
    gte %passed local %score local %threshold local
    add %tally local %tally local %passed local ; error[type-mismatch]
    print %tally local
    izero %0 local
    return
.end
