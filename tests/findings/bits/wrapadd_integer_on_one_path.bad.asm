; On one path the step of a wrapping addition is an integer.

.function: main/0
    allocate_registers %4 local
    .name: 1 clock
    .name: 2 step
    .name: 3 fast
    bits %clock local 0xf0
    integer %fast local 1
    if %fast local big_step small_step
    .mark: big_step
    integer %step local 32
    jump advance
    .mark: small_step
    bits %step local 0x01
    .mark: advance
    wrapadd %clock local %clock local %step local ; error[type-mismatch]
    print %clock local
    izero %0 local
    return
.end
