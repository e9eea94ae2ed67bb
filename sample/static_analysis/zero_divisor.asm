; The right operand is converted to the type of the left, which makes 0.5 zero.

.function: main/0
    allocate_registers %3 local
    .name: iota total
    .name: iota half

    integer %total local 10
    float %half local 0.5
    div %total local %total local %half local ; error[zero-divisor]
    print %total local

    izero %0 local
    return
.end
