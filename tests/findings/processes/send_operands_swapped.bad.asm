; The operands of send are swapped, so the message is used as the address.

.function: worker/1
    allocate_registers %3 local
    .name: 1 address
    .name: 2 reply
    move %reply local %0 parameters
    text %address local "ready"
    send %address local %reply local ; error[type-mismatch]
    return
.end

.function: main/0
    allocate_registers %4 local
    .name: 1 me
    .name: 2 child
    .name: 3 reply
    self %me local
    frame %1
    move %0 arguments %me local
    process %child local worker/1
    join void %child local infinity
    receive %reply local infinity
    print %reply local
    izero %0 local
    return
.end
