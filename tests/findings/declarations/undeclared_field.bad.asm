; A body reads a field that its parameter is declared not to have.

; viua: spec (struct {width: integer}) -> integer
.function: width/1
    allocate_registers %3 local
    move %1 local %0 parameters
    structremove %0 local %1 local (atom %2 local 'widht') local ; error[missing-field]
    return
.end
