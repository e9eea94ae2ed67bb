; Right: an error, because the literal has no quotes.
.function: main/0
    allocate_registers %2 local
    text %1 local 12345 ; error[invalid-operand]
    print %1 local
    izero %0 local
    return
.end
