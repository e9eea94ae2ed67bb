; Right: an error, because a function has 16 static registers.
.function: main/0
    allocate_registers %1 local
    integer %16 static 3 ; error[register-out-of-range]
    print %16 static
    izero %0 local
    return
.end
