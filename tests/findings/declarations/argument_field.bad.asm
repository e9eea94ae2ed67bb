; A struct may have more fields than are declared, but not fewer.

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
    structinsert %1 local (atom %2 local 'title') local (text %3 local "Io") local
    structinsert %1 local (atom %2 local 'age') local (integer %3 local 4) local
    frame ^[(move %0 arguments %1 local)]
    call void show/1 ; error[type-mismatch]
    izero %0 local
    return
.end
