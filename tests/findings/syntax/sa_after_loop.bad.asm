; Right: an error at the print of empty register 2.
.function: main/0
    allocate_registers %3 local
    izero %1 local
    .mark: top
    nop
    if %1 local top +1
    print %2 local ; error[empty-register]
    izero %0 local
    return
.end
