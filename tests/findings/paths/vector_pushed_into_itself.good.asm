; The correction of vector_pushed_into_itself.bad.asm.
.function: main/1
    allocate_registers %3 local
    vector %1 local
    izero %2 local
    vpush %1 local (copy %0 local %2 local) local
    print %1 local
    print %2 local
    izero %0 local
    return
.end
