; The 21st of 30 rounds sets the register that is read after the loop.
.function: main/0
    allocate_registers %5 local
    .name: 1 i
    .name: 2 t
    .name: 3 tmp
    .name: 4 x
    izero %i local
    .mark: next
    eq %t local %i local (integer %tmp local 20) local
    if %t local +1 on
    text %x local "twenty"
    .mark: on
    iinc %i local
    lt %t local %i local (integer %tmp local 30) local
    if %t local next
    print %x local
    izero %0 local
    return
.end
