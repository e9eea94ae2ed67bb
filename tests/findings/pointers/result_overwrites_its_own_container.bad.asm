.function: main/0
    allocate_registers %3 local
    vector %1 local
    vpush %1 local (izero %2 local) local
    vat %1 local %1 local (izero %2 local) local
    print *1 local ; error[expired-pointer]
    izero %0 local
    return
.end
