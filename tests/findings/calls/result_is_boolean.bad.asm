; The boolean that a predicate returns is incremented by the caller.

.function: is_adult/1
    allocate_registers %3 local
    .name: 1 age
    .name: 2 threshold
    move %age local %0 parameters
    integer %threshold local 18
    gte %0 local %age local %threshold local
    return
.end

.function: main/0
    allocate_registers %2 local
    .name: 1 age
    integer %age local 20
    frame %1
    move %0 arguments %age local
    call %age local is_adult/1
    iinc %age local ; error[type-mismatch]
    print %age local
    izero %0 local
    return
.end
