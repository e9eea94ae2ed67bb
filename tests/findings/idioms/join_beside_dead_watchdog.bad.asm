; A result is misused; a function that never runs sets a watchdog.
.function: worker/0
    allocate_registers %1 local
    text %0 local "done"
    return
.end
.function: main/0
    allocate_registers %3 local
    frame %0
    process %1 local worker/0
    join %2 local %1 local
    iinc %2 local ; error[type-mismatch]
    izero %0 local
    return
.end
.function: guard/1 ; warning[unused-function]
    allocate_registers %1 local
    return
.end
.function: never_called/0 ; warning[unused-function]
    allocate_registers %1 local
    frame %1
    watchdog guard/1
    return
.end
