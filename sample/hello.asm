; The smallest useful program.

.function: main/0
    allocate_registers %2 local
    .name: 1 greeting

    text %greeting local "Hello, world!"
    print %greeting local

    ; Local register 0 is a function's result.
    izero %0 local
    return
.end
