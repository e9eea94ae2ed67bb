; The correction of trusted_result.bad.asm.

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
    iinc %1 local
    print %1 local
    izero %0 local
    return
.end
