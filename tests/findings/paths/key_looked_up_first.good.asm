; A helper lists the keys before the field is read.

.function: has/2
    allocate_registers %6 local
    .name: 1 s
    .name: 2 k
    .name: 3 ks
    .name: 4 x
    .name: 5 c
    move %s local %0 parameters
    move %k local %1 parameters
    structkeys %ks local *s local
    .mark: top
    if %ks local +1 no
    vpop %x local %ks local
    atomeq %c local %x local %k local
    if %c local +1 top
    integer %0 local 1
    return
    .mark: no
    izero %0 local
    return
.end

.function: main/0
    allocate_registers %8 local
    .name: 1 s
    .name: 2 x
    .name: 3 key
    .name: 4 p
    .name: 5 k
    .name: 6 c
    .name: 7 v
    struct %s local
    integer %x local 1
    atom %key local 'host'
    structinsert %s local %key local %x local
    ptr %p local %s local
    atom %k local 'port'
    frame %2
    copy %0 arguments %p local
    copy %1 arguments %k local
    call %c local has/2
    if %c local +1 else1
    structat %v local %s local %k local
    print *v local
    .mark: else1
    izero %0 local
    return
.end
