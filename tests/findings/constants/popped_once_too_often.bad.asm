; Two elements are popped from a vector into which only one was pushed.

.function: main/0
    allocate_registers %4 local ; warning[unused-register]
    .name: 1 stack
    .name: 2 item
    .name: 3 remaining
    vector %stack local
    integer %item local 9
    vpush %stack local %item local
    vpop %item local %stack local void
    print %item local
    vpop %item local %stack local void ; error[index-out-of-range]
    print %item local
    izero %0 local
    return
.end
