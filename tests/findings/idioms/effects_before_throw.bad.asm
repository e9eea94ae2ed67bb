; A callee replaces a field through a pointer, with a text, and throws; the code after the handler increments the field.
.function: f/1
    allocate_registers %4 local
    .name: 1 s
    .name: 2 key
    .name: 3 tmp
    move %s local %0 parameters
    structinsert *s local (atom %key local 'x') local (text %tmp local "t") local
    throw (integer %tmp local 1) local
.end
.function: main/0
    allocate_registers %6 local
    .name: 1 s
    .name: 2 key
    .name: 3 tmp
    .name: 4 ref
    .name: 5 p
    struct %s local
    structinsert %s local (atom %key local 'x') local (integer %tmp local 1) local
    try
    catch "Integer" .block: h
        draw void
        leave
    .end
    enter .block: b
        frame ^[(move %0 arguments (ptr %ref local %s local) local)]
        call void f/1
        leave
    .end
    structat %p local %s local (atom %key local 'x') local
    iinc *p local ; error[type-mismatch]
    izero %0 local
    return
.end
