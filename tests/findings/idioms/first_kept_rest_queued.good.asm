; The queue has elements only if the first value was kept.
.function: main/1
    allocate_registers %7 local
    move %1 local %0 parameters
    vlen %1 local %1 local
    idec %1 local
    vector %2 local
    izero %3 local
    .mark: round
    if %1 local +1 drain
    if %3 local queue +1
    copy %4 local %1 local
    integer %3 local 1
    jump next
    .mark: queue
    vpush %2 local (copy %5 local %1 local) local
    .mark: next
    idec %1 local
    jump round
    .mark: drain
    if (vlen %5 local %2 local) local +1 done
    vpop %5 local %2 local
    print (add %6 local %5 local %4 local) local
    jump drain
    .mark: done
    izero %0 local
    return
.end
