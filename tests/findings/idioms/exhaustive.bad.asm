; A dispatch misses one of the atoms that the vector holds, and has no default arm.
.function: main/0
    allocate_registers %6 local
    .name: 1 v
    .name: 2 key
    .name: 3 c
    .name: 4 t
    .name: 5 x
    vector %v local
    vpush %v local (atom %key local 'red') local
    vpush %v local (atom %key local 'blue') local
    .mark: next
    vpop %c local %v local void
    atomeq %t local %c local (atom %key local 'red') local
    if %t local +1 second
    text %x local "stop"
    jump show
    .mark: second
    atomeq %t local %c local (atom %key local 'green') local
    if %t local +1 show
    text %x local "go"
    .mark: show
    print %x local ; error[empty-register]
    if %v local next
    izero %0 local
    return
.end
