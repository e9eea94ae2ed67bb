; Right: an error, because a process has 255 global registers.
.function: main/0
    allocate_registers %1 local
    integer %255 global 3 ; error[register-out-of-range]
    print %255 global
    izero %0 local
    return
.end
