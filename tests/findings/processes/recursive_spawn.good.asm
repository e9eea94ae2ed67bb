; viua: allow-file(unused-register)
.function: fib/1
    allocate_registers %11 local
    move %1 local %0 parameters
    lt %2 local %1 local (integer %10 local 2) local
    if %2 local base
    idec %1 local
    frame ^[(copy %0 arguments %1 local)]
    process %3 local fib/1
    idec %1 local
    frame ^[(copy %0 arguments %1 local)]
    process %4 local fib/1
    join %5 local %3 local infinity
    join %6 local %4 local infinity
    add %0 local %5 local %6 local
    return
    .mark: base
    move %0 local %1 local
    return
.end
.function: main/1
    allocate_registers %11 local
    move %1 local %0 parameters
    vlen %1 local %1 local
    idec %1 local
    add %1 local %1 local (integer %10 local 4) local
    frame ^[(copy %0 arguments %1 local)]
    process %2 local fib/1
    join %3 local %2 local infinity
    print %3 local
    izero %0 local
    return
.end
