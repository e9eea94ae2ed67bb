; The correction of argument.bad.asm.

; viua: spec (integer) -> nothing
.function: show/1
    allocate_registers %2 local
    print (move %1 local %0 parameters) local
    return
.end

.function: main/0
    allocate_registers %2 local
    frame ^[(move %0 arguments (integer %1 local 1) local)]
    call void show/1
    izero %0 local
    return
.end
