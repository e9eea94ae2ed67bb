; The reply could go anywhere, but a request is the only struct sent.

.function: server/0
    allocate_registers %5 local
    .name: 1 m
    .name: 2 key
    .name: 3 from
    .name: 4 v
    receive %m local infinity
    atom %key local 'from'
    structremove %from local %m local %key local
    atom %key local 'value'
    structremove %v local %m local %key local
    iinc %v local ; error[type-mismatch]
    send %from local %v local
    return
.end

.function: main/0
    allocate_registers %6 local
    .name: 1 p
    .name: 2 m
    .name: 3 me
    .name: 4 key
    .name: 5 v
    frame %0
    process %p local server/0
    struct %m local
    self %me local
    atom %key local 'from'
    structinsert %m local %key local %me local
    text %v local "1"
    atom %key local 'value'
    structinsert %m local %key local %v local
    send %p local %m local
    join void %p local infinity
    izero %0 local
    return
.end
