; A type variable carries the type of an argument to the result.

; viua: spec (T) -> T
.signature: log::traced/1

.function: count/0
    allocate_registers %2 local
    frame ^[(move %0 arguments (text %1 local "1") local)]
    call %0 local log::traced/1
    iinc %0 local ; error[type-mismatch]
    return
.end
