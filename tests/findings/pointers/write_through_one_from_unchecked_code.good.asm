; viua: allow-file(unused-register)
.function: [[no_sa]] id/1
    allocate_registers %1 local
    move %0 local %0 parameters
    return
.end
.function: main/0
    allocate_registers %12 local
    struct %1 local
    ptr %2 local %1 local
    frame ^[(copy %0 arguments %2 local)]
    call %3 local id/1
    structinsert %1 local (atom %11 local 'a') local (integer %10 local 1) local
    text %4 local "x"
    structinsert *3 local (atom %11 local 'a') local %4 local
    structat %5 local %1 local (atom %11 local 'a') local
    textlength %6 local *5 local
    print %6 local
    izero %0 local
    return
.end
