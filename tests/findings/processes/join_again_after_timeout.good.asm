; A `join` that timed out has not joined.

.function: w/0
    allocate_registers %1 local
    integer %0 local 1
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 p
    frame %0
    process %p local w/0
    try
    catch "Exception" h
    enter b
    join void %p local infinity
    izero %0 local
    return
.end

.block: b
    .name: 1 p
    .name: 2 r
    join %r local %p local 500ms
    print %r local
    halt
    leave
.end

.block: h
    draw void
    leave
.end
