; One argument for a function of two parameters.

.function: product/2
    allocate_registers %2 local
    move %0 local %0 parameters
    move %1 local %1 parameters
    mul %0 local %0 local %1 local
    return
.end

.function: main/0
    allocate_registers %2 local
    .name: iota value

    frame ^[(move %0 arguments (integer %value local 6) local)]
    call %value local product/2 ; error[arity-mismatch]
    print %value local

    izero %0 local
    return
.end
