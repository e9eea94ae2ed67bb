; Right: an error at the extra operand.
.function: main/0
    allocate_registers %2 local
    integer %1 local 5 6 ; error[invalid-operand]
    print %1 local
    izero %0 local
    return
.end
