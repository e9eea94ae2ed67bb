; Right: an error, because allocate_registers discards the captured value.
.closure: show/0
    allocate_registers %2 local
    print %1 local ; error[empty-register]
    return
.end
.function: main/0
    allocate_registers %3 local
    integer %1 local 5
    closure %2 local show/0
    capturecopy %2 local %1 %1 local
    frame %0
    call void %2 local
    izero %0 local
    return
.end
