; A message known to be a number is narrowed to a float and then used as an integer.

.function: main/0
    allocate_registers %5 local
    .name: 1 me
    .name: 2 reading
    .name: 3 zero
    .name: 4 whole
    self %me local
    float %reading local 6.5
    send %me local %reading local
    receive %reading local 1s
    izero %zero local
    gt %whole local %reading local %zero local
    print %whole local
    ftoi %whole local %reading local
    idec %reading local ; error[type-mismatch]
    print %reading local
    print %whole local
    izero %0 local
    return
.end
