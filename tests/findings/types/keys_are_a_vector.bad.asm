; The result of structkeys is a vector but is compared as an atom.

.function: main/0
    allocate_registers %6 local
    .name: %iota order
    .name: %iota key
    .name: %iota quantity
    .name: %iota keys
    .name: %iota same
    struct %order local
    atom %key local 'quantity'
    integer %quantity local 2
    structinsert %order local %key local %quantity local
    structkeys %keys local %order local
    atomeq %same local %keys local %key local ; error[type-mismatch]
    print %same local
    izero %0 local
    return
.end
