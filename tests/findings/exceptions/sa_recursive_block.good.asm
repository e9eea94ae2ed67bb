; Right: assembles; the block that enters itself is never run.
.block: again ; warning[unused-function]
    try
    enter again
    leave
.end
.function: never/0 ; warning[unused-function]
    allocate_registers %1 local
    try
    enter again
    return
.end
.function: main/0
    allocate_registers %1 local
    izero %0 local
    return
.end
