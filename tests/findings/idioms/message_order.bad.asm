; One sender's messages arrive in order: a tag, then a number. The sender leaves the tag out.
.function: worker/0
    allocate_registers %5 local
    .name: 1 tag
    .name: 2 t
    .name: 3 key
    .name: 4 n
    receive %tag local infinity
    atomeq %t local %tag local (atom %key local 'item') local ; error[type-mismatch]
    receive %n local infinity
    mul %0 local %n local %n local
    print %t local
    return
.end
.function: main/0
    allocate_registers %5 local
    .name: 1 w
    .name: 2 tmp
    .name: 3 key
    .name: 4 r
    frame %0
    process %w local worker/0
    send %w local (integer %tmp local 4) local
    send %w local (atom %key local 'end') local
    join %r local %w local infinity
    print %r local
    izero %0 local
    return
.end
