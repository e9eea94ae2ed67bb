; An element popped from a vector of text is incremented.

.function: main/0
    allocate_registers %3 local
    .name: %iota items
    .name: %iota item
    vector %items local
    text %item local "north"
    vpush %items local %item local
    print %items local
    vpop %item local %items local void
    iinc %item local ; error[type-mismatch]
    print %item local
    izero %0 local
    return
.end
