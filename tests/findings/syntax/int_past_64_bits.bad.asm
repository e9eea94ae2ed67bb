; Right: an error at the literal that names the 32-bit range.
.function: main/0
    allocate_registers %2 local
    integer %1 local 99999999999999999999 ; error[invalid-literal]
    print %1 local
    izero %0 local
    return
.end
