; Two registers are read behind a combination of their guards.
.function: main/1
    allocate_registers %6 local
    vlen %1 local %0 parameters
    if %1 local +1 +2
    izero %2 local
    idec %1 local
    if %1 local +1 +2
    izero %3 local
    isnull %4 local %2 local
    isnull %5 local %3 local
    and %4 local %4 local %5 local
    if %4 local done +1
    print %2 local
    print %3 local ; error[empty-register]
    .mark: done
    izero %0 local
    return
.end
