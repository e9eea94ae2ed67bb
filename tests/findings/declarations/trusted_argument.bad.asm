; A call of a `[[no_sa]]` function is checked against its declaration.

; viua: spec (text) -> integer
.function: [[no_sa]] size/1
    allocate_registers %1 local
    move %0 local %0 parameters
    text %0 local %0 local
    return
.end

.function: main/0
    allocate_registers %2 local
    frame ^[(move %0 arguments (izero %1 local) local)]
    call void size/1 ; error[type-mismatch]
    izero %0 local
    return
.end
