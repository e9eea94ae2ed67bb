; A product with a float on the left is a float and cannot be incremented.

.function: main/0
    allocate_registers %4 local
    .name: 1 hours
    .name: 2 rate
    .name: 3 pay
    integer %hours local 8
    float %rate local 12.5
    mul %pay local %rate local %hours local
    iinc %pay local ; error[type-mismatch]
    print %pay local
    izero %0 local
    return
.end
