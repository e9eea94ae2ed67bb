; What is shifted out is as wide as the distance.

.function: main/0
    allocate_registers %6 local
    .name: 1 b
    .name: 2 k
    .name: 3 o
    .name: 4 i
    .name: 5 c
    bits %b local 0xff00
    integer %k local 4
    shl %o local %b local %k local
    integer %i local 40
    bitat %c local %o local %i local ; error[index-out-of-range]
    print %c local
    izero %0 local
    return
.end
