; A closure body allocates registers, which replaces the set that holds its captured value.

.closure: square/0
    allocate_registers %10 local ; warning[unused-register]
    .name: 1 side
    .name: 9 area
    mul %area local %side local %side local ; error[empty-register]
    move %0 local %area local
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 side
    .name: 2 squarer
    integer %side local 7
    closure %squarer local square/0
    capturemove %squarer local %1 %side local
    frame %0
    call %side local %squarer local
    print %side local
    izero %0 local
    return
.end
