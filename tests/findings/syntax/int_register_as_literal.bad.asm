; Right: an error, because a register is not an integer literal.
.function: main/0
    allocate_registers %2 local
    integer %1 local %3 ; error[invalid-operand]
    print %1 local
    izero %0 local
    return
.end
