; A worker's result record has `value` only when `ok` is true; the joiner reads it when `ok` is false.
.function: work/1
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
    idec %n local
    frame ^[(move %0 arguments %n local)]
    process %p local work/1
    join %r local %p local infinity
    structat %t local %r local (atom %key local 'ok') local
    if *t local done
    structat %v local %r local (atom %key local 'value') local ; error[missing-field]
    print *v local
    .mark: done
    izero %0 local
    return
.end
