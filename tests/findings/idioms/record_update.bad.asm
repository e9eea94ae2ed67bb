; Records in a vector gain `distance` once they are seen; the search reads it from one that is not yet seen.
.function: main/1
    allocate_registers %11 local
    .name: 1 args
    .name: 2 n
    .name: 3 g
    .name: 4 r
    .name: 5 key
    .name: 6 tmp
    .name: 7 round
    .name: 8 i
    .name: 9 s
    .name: 10 d
    move %args local %0 parameters
    vlen %n local %args local
    iinc %n local
    vector %g local
    .mark: make
    struct %r local
    structinsert %r local (atom %key local 'seen') local (integer %tmp local 0) local
    vpush %g local %r local
    idec %n local
    if %n local make
    integer %round local 2
    izero %i local
    .mark: next
    vat %r local %g local %i local
    structat %s local *r local (atom %key local 'seen') local
    if *s local +1 known
    iinc *s local
    structinsert *r local (atom %key local 'distance') local (integer %tmp local 1) local
    jump on
    .mark: known
    structat %d local *r local (atom %key local 'distance') local ; error[missing-field]
    print *d local
    .mark: on
    idec %round local
    if %round local next
    izero %0 local
    return
.end
