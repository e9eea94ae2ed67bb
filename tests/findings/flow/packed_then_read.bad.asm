; A register is read after a vector instruction has packed it.

.function: main/0
    allocate_registers %5 local
    .name: 1 x
    .name: 2 y
    .name: 3 z
    .name: 4 point
    integer %x local 3
    integer %y local 4
    integer %z local 5
    vector %point local %x local %3
    print %point local
    print %z local ; error[empty-register]
    izero %0 local
    return
.end
