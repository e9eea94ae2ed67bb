; The correction of signature_variable.bad.asm.

; viua: spec (T) -> T
.signature: log::traced/1

.function: count/0
    allocate_registers %2 local
    frame ^[(move %0 arguments (integer %1 local 1) local)]
    call %0 local log::traced/1
    iinc %0 local
    return
.end
