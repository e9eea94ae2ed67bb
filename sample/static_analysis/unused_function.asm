; Nothing reaches `farewell/0`. `asm --strip-unused` leaves it out of the module.

.function: farewell/0 ; warning[unused-function]
    allocate_registers %1 local
    text %0 local "goodbye"
    return
.end

.function: main/0
    allocate_registers %2 local

    print (text %1 local "hello") local

    izero %0 local
    return
.end
