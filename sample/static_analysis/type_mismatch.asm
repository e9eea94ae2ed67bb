; The distance of a shift is an integer, not a text that looks like one.

.function: main/0
    allocate_registers %3 local
    .name: iota mask
    .name: iota distance

    bits %mask local 0b00001111
    text %distance local "2"
    shl void %mask local %distance local ; error[type-mismatch]
    print %mask local

    izero %0 local
    return
.end
