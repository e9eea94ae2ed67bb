; A watchdog treats its death message as a vector, although it is a struct.

.function: last_resort/1
    allocate_registers %4 local
    .name: 1 message
    .name: 2 key
    .name: 3 cause
    move %message local %0 parameters
    izero %key local
    vpop %cause local %message local %key local ; error[type-mismatch]
    print %cause local
    izero %0 local
    return
.end

.function: main/0
    allocate_registers %2 local
    .name: 1 reason
    frame %1
    watchdog last_resort/1
    text %reason local "out of paper"
    throw %reason local
    izero %0 local
    return
.end
