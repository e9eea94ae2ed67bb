; A vector's first element says which type the second has.
.function: make/1
    allocate_registers %4 local
    .name: 1 n
    .name: 2 key
    .name: 3 tmp
    move %n local %0 parameters
    vector %0 local
    if %n local t
    vpush %0 local (atom %key local 'num') local
    vpush %0 local (integer %tmp local 1) local
    return
    .mark: t
    vpush %0 local (atom %key local 'text') local
    vpush %0 local (text %tmp local "a") local
    return
.end
.function: main/1
    allocate_registers %10 local
    .name: 1 args
    .name: 2 n
    .name: 3 v
    .name: 4 k
    .name: 5 tmp
    .name: 6 x
    .name: 7 c
    .name: 8 key
    .name: 9 l
    move %args local %0 parameters
    vlen %n local %args local
    frame ^[(move %0 arguments %n local)]
    call %v local make/1
    vat %k local %v local (integer %tmp local 0) local
    vat %x local %v local (integer %tmp local 1) local
    atomeq %c local *k local (atom %key local 'num') local
    if %c local +1 text
    iinc *x local
    jump done
    .mark: text
    textlength %l local *x local
    print %l local
    .mark: done
    nop
    izero %0 local
    return
.end
