; The key register still names the text field when the integer field is meant.

.function: main/0
    allocate_registers %4 local
    .name: 1 person
    .name: 2 key
    .name: 3 field
    struct %person local
    atom %key local 'age'
    integer %field local 33
    structinsert %person local %key local %field local
    atom %key local 'name'
    text %field local "Tomasz"
    structinsert %person local %key local %field local
    structat %field local %person local %key local
    iinc *field local ; error[type-mismatch]
    print %person local
    izero %0 local
    return
.end
