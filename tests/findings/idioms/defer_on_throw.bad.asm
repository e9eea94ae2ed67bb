; A deferred call also runs when a division throws; the global that it needs is set only after the division.
.function: cleanup/0
    allocate_registers %1 local
    iinc %1 global ; error[empty-register]
    return
.end
.function: work/1
    allocate_registers %4 local
    .name: 1 n
    .name: 2 q
    .name: 3 tmp
    move %n local %0 parameters
    frame %0
    defer cleanup/0
    div %q local (integer %tmp local 1) local %n local
    izero %1 global
    print %q local
    return
.end
.function: main/1
    allocate_registers %3 local
    .name: 1 args
    .name: 2 n
    move %args local %0 parameters
    vlen %n local %args local
    idec %n local
    try
    catch "Zero_division" .block: h
        draw void
        leave
    .end
    enter .block: b
        frame ^[(copy %0 arguments %n local)]
        call void work/1
        leave
    .end
    izero %0 local
    return
.end
