; A watchdog reads a global that is set only after the instruction that kills the process.
.function: dog/1
    allocate_registers %2 local
    .name: 1 m
    move %m local %0 parameters
    iinc %1 global ; error[empty-register]
    izero %0 local
    return
.end
.function: main/1
    allocate_registers %5 local
    .name: 1 args
    .name: 2 n
    .name: 3 q
    .name: 4 tmp
    move %args local %0 parameters
    vlen %n local %args local
    idec %n local
    frame %1
    watchdog dog/1
    div %q local (integer %tmp local 1) local %n local
    integer %1 global 1
    print %q local
    print %1 global
    izero %0 local
    return
.end
