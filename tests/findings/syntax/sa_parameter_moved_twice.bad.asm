; Right: an error at the second move.
.function: twice/1
    allocate_registers %2 local
    move %1 local %0 parameters
    print %1 local
    move %1 local %0 parameters ; error[empty-register]
    print %1 local
    return
.end
.function: main/0
    allocate_registers %2 local
    izero %1 local
    frame %1
    move %0 arguments %1 local
    call void twice/1
    izero %0 local
    return
.end
