; A counted search loop returns Some or None; the caller reads the value only for Some.
.function: find/2
    allocate_registers %9 local
    .name: 1 v
    .name: 2 wanted
    .name: 3 i
    .name: 4 n
    .name: 5 c
    .name: 6 x
    .name: 7 key
    .name: 8 key2
    move %v local %0 parameters
    move %wanted local %1 parameters
    izero %i local
    vlen %n local %v local
    .mark: next
    lt %c local %i local %n local
    if %c local +1 none
    vat %x local %v local %i local
    streq %c local *x local %wanted local
    if %c local found
    iinc %i local
    jump next
    .mark: found
    struct %0 local
    structinsert %0 local (atom %key local 'tag') local (atom %key2 local 'Some') local
    structinsert %0 local (atom %key local 'value') local *x local
    return
    .mark: none
    struct %0 local
    structinsert %0 local (atom %key local 'tag') local (atom %key2 local 'None') local
    return
.end
.function: main/1
    allocate_registers %8 local
    .name: 1 args
    .name: 2 w
    .name: 3 s
    .name: 4 t
    .name: 5 key
    .name: 6 c
    .name: 7 p
    move %args local %0 parameters
    string %w local "-v"
    frame ^[(move %0 arguments %args local) (move %1 arguments %w local)]
    call %s local find/2
    structat %t local %s local (atom %key local 'tag') local
    atomeq %c local *t local (atom %key local 'Some') local
    if %c local +1 done
    structat %p local %s local (atom %key local 'value') local
    print *p local
    .mark: done
    izero %0 local
    return
.end
