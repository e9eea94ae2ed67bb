; Right: a warning for each escape, because the kernel prints xFF u0041 0.
.function: main/0
    allocate_registers %2 local
    string %1 local "\xFF \u0041 \0" ; warning[misleading-literal] warning[misleading-literal] warning[misleading-literal]
    print %1 local
    izero %0 local
    return
.end
