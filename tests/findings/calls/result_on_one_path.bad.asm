; A function sets its return register on only one of its two returning paths.

.function: describe/1
    allocate_registers %2 local
    .name: 1 count
    move %count local %0 parameters
    if %count local +1 nothing
    move %0 local %count local
    return
    .mark: nothing
    return
.end

.function: main/0
    allocate_registers %2 local
    .name: 1 apples
    izero %apples local
    frame %1
    move %0 arguments %apples local
    call %apples local describe/1 ; error[missing-result]
    print %apples local
    izero %0 local
    return
.end
