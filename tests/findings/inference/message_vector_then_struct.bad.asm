; A received message is counted as a vector and then asked for its keys as a struct.

.function: main/0
    allocate_registers %4 local
    .name: 1 me
    .name: 2 letter
    .name: 3 facts
    self %me local
    vector %letter local
    send %me local %letter local
    struct %letter local
    send %me local %letter local
    receive %letter local 1s
    vlen %facts local %letter local
    print %facts local
    structkeys %facts local %letter local ; error[type-mismatch]
    print %facts local
    izero %0 local
    return
.end
