; A pointer kept in a struct field is used after its target has been overwritten.

.function: main/0
    allocate_registers %5 local
    .name: 1 owner
    .name: 2 link
    .name: 3 record
    .name: 4 key
    text %owner local "Olga"
    ptr %link local %owner local
    struct %record local
    atom %key local 'owner'
    structinsert %record local %key local %link local
    text %owner local "Piotr"
    print %owner local
    structremove %link local %record local %key local
    print *link local ; error[expired-pointer]
    izero %0 local
    return
.end
