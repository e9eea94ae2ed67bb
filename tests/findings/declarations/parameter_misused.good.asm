; The correction of parameter_misused.bad.asm.

; viua: spec (integer) -> any
.function: next/1
    allocate_registers %1 local
    move %0 local %0 parameters
    iinc %0 local
    return
.end
