; A value passed by move is used by the caller after the call.

.function: consume/1
    allocate_registers %2 local
    .name: %iota meal
    move %meal local %0 parameters
    print %meal local
    delete %meal local
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: %iota lunch
    .name: %iota size
    text %lunch local "soup"
    frame %1
    move %0 arguments %lunch local
    call void consume/1
    textlength %size local %lunch local ; error[empty-register]
    print %size local
    izero %0 local
    return
.end
