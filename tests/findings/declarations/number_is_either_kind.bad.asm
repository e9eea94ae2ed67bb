; viua: allow-file(unused-register) ; warning[unused-suppression]
; viua: type L = struct {head: integer, tail: L} or struct {}
; viua: spec (L) -> L
.function: f/1
    allocate_registers %1 local
    move %0 local %0 parameters
    return
.end
; viua: spec (vector of (integer or text)) -> vector of (integer or text)
.function: g/1
    allocate_registers %1 local
    move %0 local %0 parameters
    return
.end
; viua: spec (number) -> integer
.function: h/1
    allocate_registers %1 local
    move %0 local %0 parameters
    return ; warning[type-mismatch]
.end
; viua: spec (vector of number) -> vector of integer
.function: i/1
    allocate_registers %1 local
    move %0 local %0 parameters
    return ; warning[type-mismatch]
.end
; viua: spec (atom) -> atom 'ok'
.function: j/1
    allocate_registers %1 local
    move %0 local %0 parameters
    return
.end
; viua: spec (number) -> number
.function: k/1
    allocate_registers %1 local
    move %0 local %0 parameters
    iinc %0 local ; error[type-mismatch]
    return
.end
