; One process is joined twice, the second time through a copy of its PID.

.function: compute/0
    allocate_registers %1 local
    integer %0 local 64
    return
.end

.function: main/0
    allocate_registers %4 local
    .name: 1 child
    .name: 2 saved
    .name: 3 result
    frame %0
    process %child local compute/0
    copy %saved local %child local
    join %result local %child local infinity
    print %result local
    move %child local %saved local
    join %result local %child local infinity ; error[invalid-process-use]
    print %result local
    izero %0 local
    return
.end
