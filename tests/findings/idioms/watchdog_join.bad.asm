; An unrelated process has a watchdog. The joined worker returns an integer, which is used as a text.
.function: mourn/1
    allocate_registers %3 local
    .name: 1 death
    .name: 2 tmp
    move %death local %0 parameters
    print (text %tmp local "died") local
    return
.end
.function: other/0
    allocate_registers %1 local
    frame %1
    watchdog mourn/1
    return
.end
.function: work/0
    allocate_registers %1 local
    integer %0 local 6
    return
.end
.function: main/0
    allocate_registers %3 local
    .name: 1 w
    .name: 2 r
    frame %0
    process void other/0
    frame %0
    process %w local work/0
    join %r local %w local infinity
    textlength %r local %r local ; error[type-mismatch]
    print %r local
    izero %0 local
    return
.end
