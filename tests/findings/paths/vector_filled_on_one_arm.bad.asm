; An element is pushed on one arm and popped after both.
.function: main/1
    allocate_registers %4 local
    vlen %1 local %0 parameters
    vector %2 local
    if %1 local pop +1
    vpush %2 local (integer %3 local 1) local
    .mark: pop
    nop
    vpop %3 local %2 local void ; error[index-out-of-range]
    print %3 local
    .mark: done
    izero %0 local
    return
.end
