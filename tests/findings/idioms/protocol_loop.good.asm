; A loop runs constant commands, and 'set' comes before 'show'.
.function: main/0
    allocate_registers %7 local
    .name: 1 v
    .name: 2 key
    .name: 3 c
    .name: 4 tmp
    .name: 5 t
    .name: 6 x
    vector %v local
    vpush %v local (atom %key local 'set') local
    vpush %v local (atom %key local 'show') local
    .mark: next
    vpop %c local %v local (integer %tmp local 0) local
    atomeq %t local %c local (atom %key local 'set') local
    if %t local +1 show
    integer %x local 1
    jump on
    .mark: show
    print %x local
    .mark: on
    if %v local next
    izero %0 local
    return
.end
