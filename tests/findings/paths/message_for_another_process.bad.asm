; Only the other process is sent an integer.
.function: count/0
    allocate_registers %2 local
    receive %1 local infinity
    iinc %1 local ; error[type-mismatch]
    return
.end

.function: show/0
    allocate_registers %2 local
    receive %1 local infinity
    print %1 local
    return
.end

.function: main/1
    allocate_registers %4 local
    frame %0
    process %1 local count/0
    frame %0
    process %2 local show/0
    nop
    send %1 local (text %3 local "a") local
    send %2 local (integer %3 local 1) local
    join void %1 local
    join void %2 local
    izero %0 local
    return
.end
