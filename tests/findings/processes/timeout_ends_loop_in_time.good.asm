; Two messages come, so the third receive times out and the divisor never reaches zero.
.function: w/1
    allocate_registers %3 local
    move %1 local %0 parameters
    send %1 local (integer %2 local 7) local
    send %1 local (integer %2 local 7) local
    return
.end

.function: relay/1
    allocate_registers %2 local
    move %1 local %0 parameters
    frame ^[(move %0 arguments %1 local)]
    process void w/1
    return
.end

.function: collect/0
    allocate_registers %4 local
    integer %1 local 3
    .mark: r
    receive %2 local 100ms
    idec %1 local
    div %3 local %2 local %1 local ; warning[zero-divisor]
    print %3 local
    jump r
    return
.end

.function: main/0
    allocate_registers %2 local
    frame ^[(move %0 arguments (self %1 local) local)]
    process void relay/1
    try
    catch "Exception" .block: done
        leave
    .end
    enter .block: go
        frame %0
        call void collect/0
        leave
    .end
    izero %0 local
    return
.end
