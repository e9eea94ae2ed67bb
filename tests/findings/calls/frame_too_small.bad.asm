; A function of two parameters is called through a function value with a frame of one.

.function: area/2
    allocate_registers %3 local
    .name: 1 width
    .name: 2 height
    move %width local %0 parameters
    move %height local %1 parameters
    mul %0 local %width local %height local
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 side
    .name: 2 formula
    integer %side local 9
    function %formula local area/2
    frame %1
    move %0 arguments %side local
    call %side local %formula local ; error[arity-mismatch]
    print %side local
    izero %0 local
    return
.end
