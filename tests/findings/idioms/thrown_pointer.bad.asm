; A function throws a pointer to its local, which dies with the frame, and the handler reads it.
.function: f/0
    allocate_registers %3 local
    .name: 1 x
    .name: 2 p
    integer %x local 1
    ptr %p local %x local
    throw %p local
.end
.function: main/0
    allocate_registers %3 local
    .name: 1 e
    .name: 2 p
    try
    catch "Pointer" .block: h
        draw %e local
        exception_value %p local %e local
        print *p local ; error[expired-pointer]
        leave
    .end
    enter .block: b
        frame %0
        call void f/0
        leave
    .end
    izero %0 local
    return
.end
