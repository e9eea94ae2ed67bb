; A register-indirect operand takes its index from a register that holds text.

.function: main/0
    allocate_registers %5 local
    .name: 1 selector
    .name: 2 north
    .name: 3 south
    .name: 4 size
    text %north local "north"
    text %south local "southern"
    text %selector local "3"
    textlength %size local @selector local ; error[type-mismatch]
    print %size local
    print %north local
    izero %0 local
    return
.end
