; A handler that throws its own tag runs again, and has by then moved its register away.
.function: f/0
    allocate_registers %3 local
    .name: 1 x
    .name: 2 tmp
    integer %x local 1
    try
    catch "Integer" .block: h
        draw void
        iinc %x local ; error[empty-register]
        throw %x local
    .end
    enter .block: b
        throw (integer %tmp local 2) local
    .end
    return
.end
.function: main/0
    allocate_registers %1 local
    try
    catch "Text" .block: h
        draw void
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
