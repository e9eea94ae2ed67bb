; The correction of statics_cross_a_tail_call.bad.asm.
.function: show/0
    allocate_registers %1 local
    print %1 static
    return
.end

.function: prepare/0
    allocate_registers %1 local
    integer %1 static 7
    frame %0
    tailcall show/0
    return
.end

.function: main/1
    allocate_registers %1 local
    frame %0
    call void prepare/0
    izero %0 local
    return
.end
