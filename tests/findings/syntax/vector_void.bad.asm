; Right: an error at void.
.function: main/0
    allocate_registers %2 local
    vector %1 local void ; error[invalid-operand]
    print %1 local
    izero %0 local
    return
.end
