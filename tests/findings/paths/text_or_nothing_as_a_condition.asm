.function: main/1
    allocate_registers %3 local
    vlen %1 local %0 parameters
    mul %1 local %1 local %1 local
    idec %1 local
    if %1 local +1 test
    text %2 local "given"
    .mark: test
    if %2 local +1 done ; warning[empty-register] warning[useless-branch]
    print %1 local
    .mark: done
    izero %0 local
    return
.end
