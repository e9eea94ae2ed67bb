; A function is called instead of spawned, and its integer result is joined.

.function: checksum/0
    allocate_registers %1 local
    integer %0 local 9173
    return
.end

.function: start_checksum/0
    allocate_registers %2 local
    .name: 1 task
    frame %0
    call %task local checksum/0
    move %0 local %task local
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 task
    .name: 2 result
    frame %0
    call %task local start_checksum/0
    join %result local %task local infinity ; error[type-mismatch]
    print %result local
    izero %0 local
    return
.end
