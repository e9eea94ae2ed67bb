; A chain of casts applies itof to a value that is already a float.

.function: main/0
    allocate_registers %2 local
    .name: %iota reading
    string %reading local "21.75"
    stof %reading local %reading local
    print %reading local
    itof %reading local %reading local ; error[type-mismatch]
    print %reading local
    izero %0 local
    return
.end
