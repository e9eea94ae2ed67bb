; The field is stored under one spelling and looked up under another.

.function: main/0
    allocate_registers %4 local
    .name: iota pen
    .name: iota key
    .name: iota value

    struct %pen local
    text %value local "blue"
    structinsert %pen local (atom %key local 'colour') local %value local
    structat %value local %pen local (atom %key local 'color') local ; error[missing-field]
    print *value local

    izero %0 local
    return
.end
