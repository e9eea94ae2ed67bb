; A short vector is known element by element.

.function: main/0
    allocate_registers %6 local
    .name: 1 v
    .name: 2 x
    .name: 3 i
    .name: 4 p
    .name: 5 n
    vector %v local
    integer %x local 1
    vpush %v local %x local
    text %x local "a"
    vpush %v local %x local
    izero %i local
    vat %p local %v local %i local
    textlength %n local *p local ; error[type-mismatch]
    print %n local
    izero %0 local
    return
.end
