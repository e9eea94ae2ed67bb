; A body gives another type than it declares.

; viua: spec () -> integer
.function: answer/0
    allocate_registers %1 local
    text %0 local "42"
    return ; error[type-mismatch]
.end
