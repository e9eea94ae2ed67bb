; A tail call keeps the caller's statics; a plain call does not.
.function: show/0
    allocate_registers %1 local
    print %1 static ; error[empty-register]
    return
.end

.function: prepare/0
    allocate_registers %1 local
    integer %1 static 7
    frame %0
    call void show/0
    return
.end

.function: main/1
    allocate_registers %1 local
    frame %0
    call void prepare/0
    izero %0 local
    return
.end
