; The only message ever sent is text, and the receiver increments it.

.function: tally/0
    allocate_registers %2 local
    .name: 1 message
    receive %message local infinity
    iinc %message local ; error[type-mismatch]
    move %0 local %message local
    return
.end

.function: main/0
    allocate_registers %4 local
    .name: 1 child
    .name: 2 message
    .name: 3 result
    frame %0
    process %child local tally/0
    text %message local "forty"
    send %child local %message local
    join %result local %child local infinity
    print %result local
    izero %0 local
    return
.end
