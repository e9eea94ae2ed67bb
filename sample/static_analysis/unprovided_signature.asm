; The signature promises a function that no linked or imported module has.

.signature: logger::write/0 ; warning[unprovided-signature]

.function: main/0
    allocate_registers %1 local

    frame %0
    call void logger::write/0

    izero %0 local
    return
.end
