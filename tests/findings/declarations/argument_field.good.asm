; The correction of argument_field.bad.asm.

; viua: type Named = struct {name: text}

; viua: spec (Named) -> nothing
.function: show/1
    allocate_registers %2 local
    print (move %1 local %0 parameters) local
    return
.end

.function: main/0
    allocate_registers %4 local
    struct %1 local
    structinsert %1 local (atom %2 local 'name') local (text %3 local "Io") local
    structinsert %1 local (atom %2 local 'age') local (integer %3 local 4) local
    frame ^[(move %0 arguments %1 local)]
    call void show/1
    izero %0 local
    return
.end
