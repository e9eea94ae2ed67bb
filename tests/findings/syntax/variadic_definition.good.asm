; Right: assembles and exits with status 0.
.function: any/ ; warning[unused-function]
    allocate_registers %1 local
    return
.end
.function: main/0
    allocate_registers %1 local
    izero %0 local
    return
.end
