; A length is tested, so the loop over it runs at least once.
.function: main/1
    allocate_registers %6 local
    .name: 1 args
    .name: 2 n
    .name: 3 i
    .name: 4 t
    .name: 5 last
    move %args local %0 parameters
    vlen %n local %args local
    if %n local +1 none
    izero %i local
    .mark: next
    lt %t local %i local %n local
    if %t local +1 done
    vat %last local %args local %i local
    iinc %i local
    jump next
    .mark: done
    print *last local
    .mark: none
    nop
    izero %0 local
    return
.end
