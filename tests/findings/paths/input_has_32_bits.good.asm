; viua: allow-file(unused-register)
.function: main/1
    allocate_registers %11 local
    move %1 local %0 parameters
    vlen %2 local %1 local
    gt %3 local %2 local (integer %10 local 1) local
    if %3 local +1 out
    vat %4 local %1 local (integer %10 local 1) local
    stoi %5 local *4 local
    lte %3 local %5 local (integer %10 local 2147483647) local
    if %3 local +1 s
    integer %7 local 1
    .mark: s
    print %7 local ; warning[empty-register]
    .mark: out
    izero %0 local
    return
.end
