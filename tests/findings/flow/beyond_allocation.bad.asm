; A function allocates three registers and writes to a fourth.

.function: main/0
    allocate_registers %3 local
    .name: 1 width
    .name: 2 height
    .name: 3 area
    integer %width local 6
    integer %height local 7
    mul %area local %width local %height local ; error[register-out-of-range]
    print %area local
    izero %0 local
    return
.end
