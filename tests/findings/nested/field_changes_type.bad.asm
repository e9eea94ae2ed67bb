; A field is replaced by a text and then still decremented as an integer.

.function: main/0
    allocate_registers %4 local
    .name: 1 job
    .name: 2 key
    .name: 3 status
    struct %job local
    atom %key local 'status'
    integer %status local 3
    structinsert %job local %key local %status local
    print %job local
    text %status local "finished"
    structinsert %job local %key local %status local
    structat %status local %job local %key local
    idec *status local ; error[type-mismatch]
    print *status local
    izero %0 local
    return
.end
