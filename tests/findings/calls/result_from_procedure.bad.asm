; A result is requested from a function that leaves its return register empty.

.function: log_line/1
    allocate_registers %2 local
    .name: 1 line
    move %line local %0 parameters
    print %line local
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 line
    .name: 2 status
    text %line local "starting"
    frame %1
    move %0 arguments %line local
    call %status local log_line/1 ; error[missing-result]
    print %status local
    izero %0 local
    return
.end
