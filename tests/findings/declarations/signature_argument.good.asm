; The correction of signature_argument.bad.asm.

; viua: spec (integer) -> nothing
.signature: lamp::dim/1

.function: dusk/0
    allocate_registers %2 local
    frame ^[(move %0 arguments (integer %1 local 50) local)]
    call void lamp::dim/1
    return
.end
