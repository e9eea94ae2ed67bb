; Right: an error at enter.
.block: body
    leave
.end
.function: main/0
    allocate_registers %1 local
    enter body ; error[invalid-handler]
    izero %0 local
    return
.end
