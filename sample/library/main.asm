; Links a library. From this folder:
;
;     asm --lib -o geometry.module geometry.asm
;     VIUA_LIBRARY_PATH=. asm --strip-unused main.asm
;
; `viua check .` checks the two files together without building either.

.import: [[static]] geometry

.function: main/0
    allocate_registers %3 local
    .name: iota radius
    .name: iota area

    integer %radius local 3
    frame ^[(move %0 arguments %radius local)]
    print (call %area local geometry::circle_area/1) local

    izero %0 local
    return
.end
