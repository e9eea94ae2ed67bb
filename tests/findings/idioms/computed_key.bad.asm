; A tally is keyed by atoms from a vector; main then reads an atom that is not among them.
.function: main/0
    allocate_registers %7 local
    .name: 1 v
    .name: 2 key
    .name: 3 s
    .name: 4 k
    .name: 5 tmp
    .name: 6 p
    vector %v local
    vpush %v local (atom %key local 'tea') local
    vpush %v local (atom %key local 'coffee') local
    struct %s local
    .mark: next
    vpop %k local %v local void
    structinsert %s local %k local (integer %tmp local 1) local
    if %v local next
    structat %p local %s local (atom %key local 'cocoa') local ; error[missing-field]
    print *p local
    izero %0 local
    return
.end
