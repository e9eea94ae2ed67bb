; A callee moves a global value out, and the caller reads that global register afterwards.

.function: flush/0
    allocate_registers %3 local ; warning[unused-register]
    .name: 2 taken
    .name: 1 pending
    move %taken local %pending global
    print %taken local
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
    vlen %item local %pending global ; error[empty-register]
    print %item local
    izero %0 local
    return
.end
