; A cell reached through a pointer to a vector of vectors of text is used as a vector.

.function: main/0
    allocate_registers %7 local
    .name: 1 table
    .name: 2 row
    .name: 3 word
    .name: 4 cursor
    .name: 5 index
    .name: 6 size
    text %word local "corner"
    vector %row local
    vpush %row local %word local
    vector %table local
    vpush %table local %row local
    izero %index local
    ptr %cursor local %table local
    vat %cursor local *cursor local %index local
    vat %cursor local *cursor local %index local
    vlen %size local *cursor local ; error[type-mismatch]
    print %size local
    izero %0 local
    return
.end
