; A callee moves a global value out and leaves a new one for the caller to read.

.function: flush/0
    allocate_registers %3 local ; warning[unused-register]
    .name: 2 taken
    .name: 1 pending
    move %taken local %pending global
    print %taken local
    vector %pending global
    return
.end

.function: main/0
    allocate_registers %3 local ; warning[unused-register]
    .name: 2 item
    .name: 1 pending
    vector %pending global
    integer %item local 3
    vpush %pending global %item local
    frame %0
    call void flush/0
    vlen %item local %pending global
    print %item local
    izero %0 local
    return
.end
