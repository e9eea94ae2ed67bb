; The command line has at least the name of the program.

.function: main/1
    allocate_registers %3 local
    .name: 1 args
    .name: 2 last
    move %args local %0 parameters
    .mark: top
    if %args local +1 out
    vpop %last local %args local
    jump top
    .mark: out
    print %last local
    izero %0 local
    return
.end
