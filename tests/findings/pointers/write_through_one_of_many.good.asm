; viua: allow-file(unused-register)
.function: main/1
    allocate_registers %50 local
    move %1 local %0 parameters
    vlen %1 local %1 local
    idec %1 local
    vector %2 local
    struct %12 local
    ptr %3 local %12 local
    vpush %2 local %3 local
    struct %13 local
    ptr %3 local %13 local
    vpush %2 local %3 local
    struct %14 local
    ptr %3 local %14 local
    vpush %2 local %3 local
    struct %15 local
    ptr %3 local %15 local
    vpush %2 local %3 local
    struct %16 local
    ptr %3 local %16 local
    vpush %2 local %3 local
    struct %17 local
    ptr %3 local %17 local
    vpush %2 local %3 local
    struct %18 local
    ptr %3 local %18 local
    vpush %2 local %3 local
    struct %19 local
    ptr %3 local %19 local
    vpush %2 local %3 local
    struct %20 local
    ptr %3 local %20 local
    vpush %2 local %3 local
    struct %21 local
    ptr %3 local %21 local
    vpush %2 local %3 local
    struct %22 local
    ptr %3 local %22 local
    vpush %2 local %3 local
    struct %23 local
    ptr %3 local %23 local
    vpush %2 local %3 local
    struct %24 local
    ptr %3 local %24 local
    vpush %2 local %3 local
    struct %25 local
    ptr %3 local %25 local
    vpush %2 local %3 local
    struct %26 local
    ptr %3 local %26 local
    vpush %2 local %3 local
    struct %27 local
    ptr %3 local %27 local
    vpush %2 local %3 local
    struct %28 local
    ptr %3 local %28 local
    vpush %2 local %3 local
    struct %29 local
    ptr %3 local %29 local
    vpush %2 local %3 local
    struct %30 local
    ptr %3 local %30 local
    vpush %2 local %3 local
    struct %31 local
    ptr %3 local %31 local
    vpush %2 local %3 local
    struct %32 local
    ptr %3 local %32 local
    vpush %2 local %3 local
    struct %33 local
    ptr %3 local %33 local
    vpush %2 local %3 local
    struct %34 local
    ptr %3 local %34 local
    vpush %2 local %3 local
    struct %35 local
    ptr %3 local %35 local
    vpush %2 local %3 local
    struct %36 local
    ptr %3 local %36 local
    vpush %2 local %3 local
    struct %37 local
    ptr %3 local %37 local
    vpush %2 local %3 local
    struct %38 local
    ptr %3 local %38 local
    vpush %2 local %3 local
    struct %39 local
    ptr %3 local %39 local
    vpush %2 local %3 local
    struct %40 local
    ptr %3 local %40 local
    vpush %2 local %3 local
    struct %41 local
    ptr %3 local %41 local
    vpush %2 local %3 local
    struct %42 local
    ptr %3 local %42 local
    vpush %2 local %3 local
    struct %43 local
    ptr %3 local %43 local
    vpush %2 local %3 local
    struct %44 local
    ptr %3 local %44 local
    vpush %2 local %3 local
    struct %45 local
    ptr %3 local %45 local
    vpush %2 local %3 local
    struct %46 local
    ptr %3 local %46 local
    vpush %2 local %3 local
    struct %47 local
    ptr %3 local %47 local
    vpush %2 local %3 local
    struct %48 local
    ptr %3 local %48 local
    vpush %2 local %3 local
    struct %49 local
    ptr %3 local %49 local
    vpush %2 local %3 local
    mul %1 local %1 local (integer %10 local 0) local
    vat %4 local %2 local %1 local
    copy %5 local *4 local
    structinsert *5 local (atom %11 local 'a') local (integer %10 local 1) local
    structat %6 local %12 local (atom %11 local 'a') local ; warning[missing-field]
    print *6 local
    izero %0 local
    return
.end
