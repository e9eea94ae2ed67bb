; Right: an error, because the tag has no quotes.
.block: body
    integer %1 local 5
    throw %1 local
    leave
.end
.block: handler
    draw void
    leave
.end
.function: main/0
    allocate_registers %2 local
    try
    catch Integer handler ; error[invalid-operand]
    enter body
    izero %0 local
    return
.end
