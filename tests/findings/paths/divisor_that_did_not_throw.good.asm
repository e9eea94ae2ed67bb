; viua: allow-file(unused-register)
.function: f/1
    allocate_registers %11 local
    move %1 local %0 parameters
    div %2 local (integer %10 local 10) local %1 local ; warning[unused-value]
    eq %3 local %1 local (integer %10 local 0) local
    if %3 local s
    integer %7 local 1
    .mark: s
    print %7 local ; warning[empty-register]
    return
.end
