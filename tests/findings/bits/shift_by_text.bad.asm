; A bit string is shifted by a text instead of by an integer.

.function: main/0
    allocate_registers %3 local
    .name: 1 mask
    .name: 2 distance
    bits %mask local 0b00000101
    text %distance local "abc"
    shl void %mask local %distance local ; error[type-mismatch]
    print %mask local
    izero %0 local
    return
.end
