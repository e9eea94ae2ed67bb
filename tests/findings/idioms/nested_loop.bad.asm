; An outer loop points at each record's `name`, always a text; an inner loop uses it as a number.
.function: main/1
    allocate_registers %11 local
    .name: 1 args
    .name: 2 k
    .name: 3 g
    .name: 4 r
    .name: 5 key
    .name: 6 tmp
    .name: 7 s
    .name: 8 d
    .name: 9 n
    .name: 10 x
    move %args local %0 parameters
    vlen %k local %args local
    vector %g local
    struct %r local
    structinsert %r local (atom %key local 'name') local (text %tmp local "a") local
    copy %s local %r local
    vpush %g local %r local
    vpush %g local %s local
    .mark: outer
    vat %r local %g local %k local
    structat %d local *r local (atom %key local 'name') local
    integer %n local 2
    .mark: inner
    if %n local +1 on
    add %x local *d local (integer %tmp local 1) local ; error[type-mismatch]
    print %x local
    idec %n local
    jump inner
    .mark: on
    idec %k local
    if %k local outer
    izero %0 local
    return
.end
