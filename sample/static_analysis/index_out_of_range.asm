; One element was pushed, and two are popped.

.function: main/0
    allocate_registers %3 local
    .name: iota stack
    .name: iota element

    vector %stack local
    vpush %stack local (integer %element local 1) local
    print (vpop %element local %stack local void) local
    vpop %element local %stack local void ; error[index-out-of-range]
    print %element local

    izero %0 local
    return
.end
