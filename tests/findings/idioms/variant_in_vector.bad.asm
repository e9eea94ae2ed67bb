; Tokens {kind, value} in a vector, where the kind fixes the value's type; the dispatch is inverted.
.function: token/2
    allocate_registers %4 local
    .name: 1 k
    .name: 2 x
    .name: 3 key
    move %k local %0 parameters
    move %x local %1 parameters
    struct %0 local
    structinsert %0 local (atom %key local 'kind') local %k local
    structinsert %0 local (atom %key local 'value') local %x local
    return
.end
.function: main/0
    allocate_registers %8 local
    .name: 1 v
    .name: 2 key
    .name: 3 tmp
    .name: 4 t
    .name: 5 k
    .name: 6 x
    .name: 7 c
    vector %v local
    frame ^[(move %0 arguments (atom %key local 'word') local) (move %1 arguments (text %tmp local "eggs") local)]
    call %t local token/2
    vpush %v local %t local
    frame ^[(move %0 arguments (atom %key local 'number') local) (move %1 arguments (integer %tmp local 12) local)]
    call %t local token/2
    vpush %v local %t local
    .mark: next
    vpop %t local %v local void
    structremove %k local %t local (atom %key local 'kind') local
    structremove %x local %t local (atom %key local 'value') local
    atomeq %c local %k local (atom %key local 'number') local
    if %c local word
    iinc %x local ; error[type-mismatch]
    jump on
    .mark: word
    textconcat %x local %x local (text %tmp local "s") local
    .mark: on
    print %x local
    if %v local next
    izero %0 local
    return
.end
