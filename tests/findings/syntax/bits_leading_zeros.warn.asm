; Right: 8 bits wide to match the reference, with a warning that the leading zeros are dropped.
.function: main/0
    allocate_registers %2 local
    bits %1 local 0x00ff ; warning[misleading-literal]
    print %1 local
    izero %0 local
    return
.end
