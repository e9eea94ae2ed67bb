; An integer is divided by a register that holds a literal zero.

.function: main/0
    allocate_registers %4 local
    .name: 1 total
    .name: 2 people
    .name: 3 share
    integer %total local 120
    izero %people local
    div %share local %total local %people local ; error[zero-divisor]
    print %share local
    izero %0 local
    return
.end
