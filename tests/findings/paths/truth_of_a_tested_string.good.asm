; viua: allow-file(unused-register)
.function: main/2
    allocate_registers %11 local
    move %1 local %1 parameters
    if %1 local +1 o
    vat %4 local %1 local (integer %10 local 0) local
    string %2 local ""
    streq %3 local *4 local %2 local
    if %3 local o
    if *4 local +1 s
    integer %7 local 1
    .mark: s
    print %7 local ; warning[empty-register]
    .mark: o
    izero %0 local
    return
.end
