; viua: allow-file(unused-register)
.function: main/1
    allocate_registers %12 local
    move %1 local %0 parameters
    vlen %1 local %1 local
    idec %1 local
    vector %2 local
    vpush %2 local (atom %11 local 'a') local
    vpush %2 local (atom %11 local 'b') local
    vpush %2 local (atom %11 local 'c') local
    struct %3 local
    structinsert %3 local (atom %11 local 'a') local (integer %10 local 1) local
    structat %5 local %3 local (atom %11 local 'a') local
    vat %4 local %2 local %1 local
    structinsert %3 local *4 local (integer %10 local 2) local
    print *5 local ; warning[expired-pointer]
    izero %0 local
    return
.end
