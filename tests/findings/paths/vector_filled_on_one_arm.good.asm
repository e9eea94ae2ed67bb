; The correction of vector_filled_on_one_arm.bad.asm.
.function: main/1
    allocate_registers %4 local
    vlen %1 local %0 parameters
    vector %2 local
    if %1 local pop +1
    vpush %2 local (integer %3 local 1) local
    .mark: pop
    if (vlen %3 local %2 local) local +1 done
    vpop %3 local %2 local void
    print %3 local
    .mark: done
    izero %0 local
    return
.end
