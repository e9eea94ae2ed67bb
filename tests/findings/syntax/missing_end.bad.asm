; Right: an error, because the last function has no .end.
.function: main/0
    allocate_registers %1 local
    izero %0 local
    return
.end
.function: lost/0 ; error[invalid-syntax]
    allocate_registers %1 local
    return
