; Right: an error, because nothing ever fills the register.
.function: main/0
    allocate_registers %1 local
    delete %1 static ; error[empty-register]
    izero %0 local
    return
.end
