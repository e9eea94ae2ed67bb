; A field of a joined result is read only where its flag says that it is there.
.function: w/1
    allocate_registers %4 local
    .name: 1 n
    .name: 2 key
    .name: 3 tmp
    move %n local %0 parameters
    struct %0 local
    if %n local ok
    structinsert %0 local (atom %key local 'ok') local (integer %tmp local 0) local
    return
    .mark: ok
    structinsert %0 local (atom %key local 'ok') local (integer %tmp local 1) local
    structinsert %0 local (atom %key local 'value') local %n local
    return
.end
.function: main/1
    allocate_registers %8 local
    .name: 1 args
    .name: 2 n
    .name: 3 p
    .name: 4 r
    .name: 5 t
    .name: 6 key
    .name: 7 v
    move %args local %0 parameters
    vlen %n local %args local
    frame ^[(move %0 arguments %n local)]
    process %p local w/1
    join %r local %p local infinity
    structat %t local %r local (atom %key local 'ok') local
    if *t local +1 done
    structat %v local %r local (atom %key local 'value') local
    print *v local
    .mark: done
    nop
    izero %0 local
    return
.end
