; The correction of correlated_branches.bad.asm.
.function: main/1
    allocate_registers %3 local
    vlen %1 local %0 parameters
    if %1 local later +1
    text %2 local "set"
    .mark: later
    nop
    if %1 local done +1
    print %2 local
    .mark: done
    izero %0 local
    return
.end
