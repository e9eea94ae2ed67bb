; A process can be joined once.

.function: answer/0
    allocate_registers %1 local
    integer %0 local 42
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: iota child
    .name: iota result

    frame %0
    process %child local answer/0
    print (join %result local %child local infinity) local
    join void %child local infinity ; error[invalid-process-use]

    izero %0 local
    return
.end
