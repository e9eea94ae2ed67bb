; A register-indirect write fills register 3, and the program then reads register 2.

.function: main/0
    allocate_registers %5 local
    .name: 1 selector
    .name: 2 left
    .name: 3 right
    .name: 4 value
    integer %selector local 3
    text %value local "stored"
    move @selector local %value local
    print %left local ; error[empty-register]
    izero %0 local
    return
.end
