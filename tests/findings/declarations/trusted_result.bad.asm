; The result of a `[[no_sa]]` function has its declared type, whatever the body gives.

; viua: spec (text) -> integer
.function: [[no_sa]] size/1
    allocate_registers %1 local
    move %0 local %0 parameters
    text %0 local %0 local
    return
.end

.function: main/0
    allocate_registers %2 local
    frame ^[(move %0 arguments (text %1 local "abc") local)]
    call %1 local size/1
    textlength %1 local %1 local ; error[type-mismatch]
    print %1 local
    izero %0 local
    return
.end
