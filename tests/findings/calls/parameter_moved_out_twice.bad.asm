; A parameter is moved out twice, so the second register is empty.

.function: square/1
    allocate_registers %3 local
    .name: 1 left
    .name: 2 right
    move %left local %0 parameters
    move %right local %0 parameters ; error[empty-register]
    mul %0 local %left local %right local
    return
.end

.function: main/0
    allocate_registers %2 local
    .name: 1 side
    integer %side local 12
    frame %1
    move %0 arguments %side local
    call %side local square/1
    print %side local
    izero %0 local
    return
.end
