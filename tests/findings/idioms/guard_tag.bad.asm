; A result record has `value` or `error`, as `ok` says; the caller reads `value` on failure.
.function: half/1
    allocate_registers %4 local
    .name: 1 n
    .name: 2 key
    .name: 3 tmp
    move %n local %0 parameters
    struct %0 local
    if %n local good
    structinsert %0 local (atom %key local 'ok') local (integer %tmp local 0) local
    structinsert %0 local (atom %key local 'error') local (text %tmp local "zero") local
    return
    .mark: good
    structinsert %0 local (atom %key local 'ok') local (integer %tmp local 1) local
    div %n local %n local (integer %tmp local 2) local
    structinsert %0 local (atom %key local 'value') local %n local
    return
.end
.function: main/1
    allocate_registers %6 local
    .name: 1 args
    .name: 2 n
    .name: 3 r
    .name: 4 p
    .name: 5 key
    move %args local %0 parameters
    vlen %n local %args local
    idec %n local
    frame ^[(move %0 arguments %n local)]
    call %r local half/1
    structat %p local %r local (atom %key local 'ok') local
    if *p local +1 failed
    structat %p local %r local (atom %key local 'value') local
    jump show
    .mark: failed
    structat %p local %r local (atom %key local 'value') local ; error[missing-field]
    .mark: show
    print *p local
    izero %0 local
    return
.end
