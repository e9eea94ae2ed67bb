; The correction of undeclared_field.bad.asm.

; viua: spec (struct {width: integer}) -> integer
.function: width/1
    allocate_registers %3 local
    move %1 local %0 parameters
    structremove %0 local %1 local (atom %2 local 'width') local
    return
.end
