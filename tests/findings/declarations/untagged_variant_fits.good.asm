; viua: allow-file(unused-register)
; viua: spec (struct {kind: atom 'a', n: integer} or struct {name: text}) -> nothing
.function: f/1
    allocate_registers %1 local
    return
.end
.function: main/0
    allocate_registers %12 local
    struct %3 local
    atom %5 local 'a'
    structinsert %3 local (atom %11 local 'kind') local %5 local
    text %4 local "x"
    structinsert %3 local (atom %11 local 'name') local %4 local
    frame ^[(copy %0 arguments %3 local)]
    call void f/1
    izero %0 local
    return
.end
