; An element of a vector of pointers to integers is dereferenced once too few.

.function: main/0
    allocate_registers %6 local
    .name: 1 hits
    .name: 2 link
    .name: 3 links
    .name: 4 index
    .name: 5 cell
    integer %hits local 5
    ptr %link local %hits local
    vector %links local
    vpush %links local %link local
    izero %index local
    vat %cell local %links local %index local
    iinc *cell local ; error[pointer-mismatch]
    print %hits local
    izero %0 local
    return
.end
