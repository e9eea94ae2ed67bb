; Right: 2017 spelling; an error at ress that says to name the set on each register.
.function: idle/0
    return
.end
.function: main/0
    istore %1 1
    ress global ; error[unsupported-instruction]
    istore %1 2
    frame %0
    call void idle/0
    print %1
    izero %0 local
    return
.end
