; The handler reads a register that the block fills only after the call that throws.

.function: connect/0
    allocate_registers %2 local
    .name: 1 reason
    atom %reason local 'refused'
    throw %reason local
    return
.end

.block: attempt
    .name: 1 stage
    frame %0
    call void connect/0
    text %stage local "connected"
    leave
.end

.block: explain
    .name: 1 stage
    draw void
    print %stage local ; error[empty-register]
    leave
.end

.function: main/0
    allocate_registers %2 local
    .name: 1 stage
    try
    catch "Atom" explain
    enter attempt
    izero %0 local
    return
.end
