; Right: an error, because the timeout does not fit 32 bits of milliseconds.
.function: main/0
    allocate_registers %1 local
    receive void 4294968s ; error[invalid-literal]
    izero %0 local
    return
.end
