; `join` does not throw a tag that the process cannot.

.function: w/0
    allocate_registers %2 local
    .name: 1 v
    integer %v local 1
    throw %v local
    return
.end

.function: main/0
    allocate_registers %4 local
    .name: 1 p
    frame %0
    process %p local w/0
    try
    catch "Integer" h
    catch "Text" h
    enter b
    izero %0 local
    return
.end

.block: b
    .name: 1 p
    join void %p local infinity
    leave
.end

.block: h
    .name: 2 e
    .name: 3 v
    draw %e local
    exception_value %v local %e local
    iinc %v local
    print %v local
    leave
.end
