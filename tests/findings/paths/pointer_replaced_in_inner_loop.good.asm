; The correction of pointer_replaced_in_inner_loop.bad.asm.
.function: main/1
    allocate_registers %5 local
    vlen %1 local %0 parameters
    iinc %1 local
    integer %2 local 1
    .mark: outer
    ptr %3 local %2 local
    integer %4 local 2
    .mark: inner
    print *3 local
    iinc %2 local
    idec %4 local
    if %4 local inner +1
    idec %1 local
    if %1 local outer +1
    izero %0 local
    return
.end
