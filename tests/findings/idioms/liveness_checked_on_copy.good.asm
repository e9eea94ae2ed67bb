; `ptrlive` of a pointer also speaks for its copy.
.function: main/1
    allocate_registers %6 local
    move %1 local %0 parameters
    vlen %1 local %1 local
    idec %1 local
    text %2 local "target"
    ptr %3 local %2 local
    if %1 local +1 test
    delete %2 local
    .mark: test
    copy %4 local %3 local
    if (ptrlive %5 local %3 local) local +1 done
    print *4 local
    .mark: done
    izero %0 local
    return
.end
