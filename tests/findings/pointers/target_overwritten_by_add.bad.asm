; An addition stores a new value over the target, which expires the pointer.

.function: main/0
    allocate_registers %4 local
    .name: 1 visits
    .name: 2 view
    .name: 3 one
    integer %visits local 10
    ptr %view local %visits local
    integer %one local 1
    add %visits local %visits local %one local
    print %visits local
    print *view local ; error[expired-pointer]
    izero %0 local
    return
.end
