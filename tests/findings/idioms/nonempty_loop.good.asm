; A loop that drains the command line runs at least once.
.function: main/1
    allocate_registers %3 local
    .name: 1 args
    .name: 2 last
    move %args local %0 parameters
    .mark: next
    if %args local +1 done
    vpop %last local %args local void
    jump next
    .mark: done
    print %last local
    izero %0 local
    return
.end
