; A body uses a parameter as another type than it declares.

; viua: spec (text) -> any
.function: next/1
    allocate_registers %1 local
    move %0 local %0 parameters
    iinc %0 local ; error[type-mismatch]
    return
.end
