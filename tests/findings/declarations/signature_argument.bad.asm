; A call is checked against the declaration above a signature.

; viua: spec (integer) -> nothing
.signature: lamp::dim/1

.function: dusk/0
    allocate_registers %2 local
    frame ^[(move %0 arguments (float %1 local 0.5) local)]
    call void lamp::dim/1 ; error[type-mismatch]
    return
.end
