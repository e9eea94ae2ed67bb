; With nothing to do, `report/1` skips the `enter` but not the `try`.

.block: show
    print %1 local
    leave
.end

.function: report/1
    allocate_registers %2 local
    move %1 local %0 parameters

    try
    if %1 local +1 done
    enter show

    .mark: done
    return ; warning[unused-try]
.end

.function: main/1
    allocate_registers %1 local
    frame ^[(move %0 arguments %0 parameters)]
    call void report/1

    izero %0 local
    return
.end
