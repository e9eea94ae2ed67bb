; viua: allow-file(unused-register)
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
    try
    catch "Out_of_bounds" .block: h
        draw void
        leave
    .end
    enter .block: b
        vat %4 local %2 local %1 local
        lt %3 local %1 local (integer %10 local 4) local
        if %3 local +1 s
        integer %7 local 1
        .mark: s
        print %7 local ; warning[empty-register]
        leave
    .end
    izero %0 local
    return
.end
