; viua: allow-file(unused-register)
.function: f/1
    allocate_registers %8 local
    move %1 local %0 parameters
    copy %2 local %1 local
    lt %3 local %1 local %2 local
    if %3 local s
    integer %7 local 1
    .mark: s
    print %7 local ; warning[empty-register]
    return
.end
