; viua: allow-file(unused-register)
.function: main/1
    allocate_registers %12 local
    move %1 local %0 parameters
    vlen %1 local %1 local
    idec %1 local
    struct %1 local
    ptr %2 local %1 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vector %3 local
    vpush %3 local %2 local
    move %2 local %3 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    vpop %2 local %2 local
    structinsert *2 local (atom %11 local 'a') local (integer %10 local 1) local
    structat %6 local %1 local (atom %11 local 'a') local
    print *6 local
    izero %0 local
    return
.end
