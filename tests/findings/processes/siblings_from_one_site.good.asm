; viua: allow-file(unused-register)
.function: w/0
    allocate_registers %12 local
    receive %1 local infinity
    structat %2 local %1 local (atom %11 local 'sends') local ; warning[type-mismatch]
    if *2 local +1 listen
    structat %3 local %1 local (atom %11 local 'peer') local
    text %4 local "hi"
    send *3 local %4 local
    return
    .mark: listen
    receive %5 local infinity
    textlength %6 local %5 local ; warning[type-mismatch]
    print %6 local
    return
.end
.function: start/0
    allocate_registers %1 local
    frame %0
    process %0 local w/0
    return
.end
.function: main/0
    allocate_registers %12 local
    frame %0
    call %1 local start/0
    frame %0
    call %2 local start/0
    struct %3 local
    structinsert %3 local (atom %11 local 'sends') local (integer %10 local 0) local
    send %2 local %3 local
    struct %3 local
    structinsert %3 local (atom %11 local 'sends') local (integer %10 local 1) local
    copy %4 local %2 local
    structinsert %3 local (atom %11 local 'peer') local %4 local
    send %1 local %3 local
    join void %1 local infinity
    join void %2 local infinity
    izero %0 local
    return
.end
