; The correction of recursive_type.bad.asm.

; viua: type List = struct {head: integer, tail: List} or atom 'nil'

; viua: spec () -> List
.function: pair/0
    allocate_registers %4 local
    struct %1 local
    structinsert %1 local (atom %2 local 'head') local (integer %3 local 2) local
    structinsert %1 local (atom %2 local 'tail') local (atom %3 local 'nil') local
    struct %0 local
    structinsert %0 local (atom %2 local 'head') local (integer %3 local 1) local
    structinsert %0 local (atom %2 local 'tail') local %1 local
    return
.end
