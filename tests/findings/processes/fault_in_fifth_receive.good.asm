; A loop that only receives is cut short, but one that also counts is followed to its fault.
.function: relay/1
    allocate_registers %2 local
    move %1 local %0 parameters
    frame ^[(move %0 arguments %1 local)]
    process void w/1
    return
.end

.function: w/1
    allocate_registers %3 local
    move %1 local %0 parameters
    send %1 local (integer %2 local 7) local
    send %1 local (integer %2 local 7) local
    send %1 local (integer %2 local 7) local
    send %1 local (integer %2 local 7) local
    send %1 local (integer %2 local 7) local
    return
.end

.function: main/0
    allocate_registers %5 local
    frame ^[(move %0 arguments (self %3 local) local)]
    process void relay/1
    integer %1 local 5
    .mark: r
    receive %2 local infinity
    idec %1 local
    div %4 local %2 local %1 local ; warning[zero-divisor]
    print %4 local
    if %1 local r +1
    izero %0 local
    return
.end
