; Right: an error, because the kernel needs one more register after the packed range.
.function: main/0
    allocate_registers %3 local
    izero %2 local
    vector %1 local %2 local %1 ; error[register-out-of-range]
    print %1 local
    izero %0 local
    return
.end
