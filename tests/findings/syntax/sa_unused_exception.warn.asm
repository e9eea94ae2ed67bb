; Right: an ordinary unused-value diagnostic.
.function: main/0
    allocate_registers %3 local
    atom %1 local 'oops'
    exception %2 local %1 local void ; warning[unused-value]
    izero %0 local
    return
.end
