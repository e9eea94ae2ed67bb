; Nothing in this program sends a message.

.function: main/0
    allocate_registers %2 local
    .name: iota message

    receive %message local infinity ; error[endless-wait]
    print %message local

    izero %0 local
    return
.end
