; A function increments a static register that nothing ever initialises.

.function: next_id/0
    allocate_registers %2 local ; warning[unused-register]
    .name: 1 fresh
    .name: 2 last_id
    iinc %last_id static ; error[empty-register]
    copy %0 local %last_id static
    return
.end

.function: main/0
    allocate_registers %2 local
    .name: 1 id
    frame %0
    call void next_id/0
    frame %0
    call %id local next_id/0
    print %id local
    izero %0 local
    return
.end
