; The outer call then has no frame, but that is the same mistake.

.function: one/0
    allocate_registers %1 local
    izero %0 local
    return
.end

.function: show/1
    allocate_registers %2 local
    .name: 1 x
    move %x local %0 parameters
    print %x local
    return
.end

.function: main/0
    allocate_registers %2 local
    .name: 1 x
    frame %1
    frame %0 ; error[invalid-frame]
    call %x local one/0
    move %0 arguments %x local
    call void show/1
    izero %0 local
    return
.end
