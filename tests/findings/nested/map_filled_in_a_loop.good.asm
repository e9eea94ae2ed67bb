; Which keys a map has depends on data, not on a path.

.function: run/1
    allocate_registers %6 local
    .name: 1 ks
    .name: 2 env
    .name: 3 k
    .name: 4 c
    .name: 5 tmp1
    move %ks local %0 parameters
    struct %env local
    .mark: top
    vpop %k local %ks local
    atomeq %c local %k local (atom %tmp1 local 'halt') local
    if %c local out +1
    structinsert %env local %k local (integer %tmp1 local 1) local
    jump top
    .mark: out
    move %0 local %env local
    return
.end

.function: main/0
    allocate_registers %6 local
    .name: 1 v
    .name: 2 tmp1
    .name: 3 e
    .name: 4 key
    .name: 5 p
    vector %v local
    vpush %v local (atom %tmp1 local 'halt') local
    vpush %v local (atom %tmp1 local 'n') local
    frame %1
    copy %0 arguments %v local
    call %e local run/1
    atom %key local 'n'
    structat %p local %e local %key local
    print *p local
    izero %0 local
    return
.end
