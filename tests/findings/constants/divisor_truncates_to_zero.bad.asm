; An integer is divided by the float 0.5, which is truncated to zero first.

.function: main/0
    allocate_registers %4 local
    .name: 1 distance
    .name: 2 hours
    .name: 3 speed
    integer %distance local 40
    float %hours local 0.5
    div %speed local %distance local %hours local ; error[zero-divisor]
    print %speed local
    izero %0 local
    return
.end
