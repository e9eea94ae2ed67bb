; A received function is called with the wrong type.

.function: inc/1
    allocate_registers %2 local
    .name: 1 x
    move %x local %0 parameters
    iinc %x local
    move %0 local %x local
    return
.end

.function: w/0
    allocate_registers %3 local
    .name: 1 f
    .name: 2 x
    receive %f local infinity
    text %x local "a"
    frame %1
    move %0 arguments %x local
    call %0 local %f local ; error[type-mismatch]
    return
.end

.function: main/0
    allocate_registers %4 local
    .name: 1 p
    .name: 2 f
    .name: 3 r
    frame %0
    process %p local w/0
    function %f local inc/1
    send %p local %f local
    join %r local %p local infinity
    print %r local
    izero %0 local
    return
.end
