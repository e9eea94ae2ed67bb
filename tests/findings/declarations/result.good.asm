; The correction of result.bad.asm.

; viua: spec () -> integer
.function: answer/0
    allocate_registers %1 local
    integer %0 local 42
    return
.end
