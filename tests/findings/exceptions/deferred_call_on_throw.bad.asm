; A deferred call runs on a `throw` too.

.function: show/1
    allocate_registers %2 local
    .name: 1 p
    move %p local %0 parameters
    print *p local ; error[expired-pointer]
    return
.end

.function: f/0
    allocate_registers %4 local
    .name: 1 v
    .name: 2 p
    .name: 3 e
    integer %v local 1
    ptr %p local %v local
    frame %1
    move %0 arguments %p local
    defer show/1
    delete %v local
    atom %e local 'x'
    throw %e local
    return
.end

.function: main/0
    allocate_registers %1 local
    try
    catch "Atom" h
    enter b
    izero %0 local
    return
.end

.block: b
    frame %0
    call void f/0
    leave
.end

.block: h
    draw void
    leave
.end
