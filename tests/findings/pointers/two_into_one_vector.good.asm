; viua: allow-file(unused-register)
.function: f/2
    allocate_registers %12 local
    move %1 local %0 parameters
    move %2 local %1 parameters
    structinsert *1 local (atom %11 local 'b') local (integer %10 local 2) local
    structat %3 local *2 local (atom %11 local 'b') local ; warning[missing-field]
    print *3 local
    return
.end
.function: main/1
    allocate_registers %12 local
    move %1 local %0 parameters
    vlen %1 local %1 local
    idec %1 local
    vector %2 local
    struct %3 local
    structinsert %3 local (atom %11 local 'a') local (integer %10 local 1) local
    vpush %2 local %3 local
    struct %3 local
    structinsert %3 local (atom %11 local 'a') local (integer %10 local 1) local
    vpush %2 local %3 local
    struct %3 local
    structinsert %3 local (atom %11 local 'a') local (integer %10 local 1) local
    vpush %2 local %3 local
    struct %3 local
    structinsert %3 local (atom %11 local 'a') local (integer %10 local 1) local
    vpush %2 local %3 local
    vat %4 local %2 local %1 local
    vat %5 local %2 local %1 local
    frame ^[(copy %0 arguments %4 local) (copy %1 arguments %5 local)]
    call void f/2
    izero %0 local
    return
.end
