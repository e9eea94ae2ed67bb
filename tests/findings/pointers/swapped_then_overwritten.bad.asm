; The target is swapped into another register, and that register is then copied over.

.function: main/0
    allocate_registers %5 local
    .name: 1 active
    .name: 2 standby
    .name: 3 view
    .name: 4 fresh
    text %active local "node-a"
    text %standby local "node-b"
    text %fresh local "node-c"
    ptr %view local %active local
    swap %active local %standby local
    print %active local
    print %standby local
    copy %standby local %fresh local
    print *view local ; error[expired-pointer]
    print %standby local
    izero %0 local
    return
.end
