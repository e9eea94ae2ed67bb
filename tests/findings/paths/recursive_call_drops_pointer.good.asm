; The correction of recursive_call_drops_pointer.bad.asm.
.function: size/2
    allocate_registers %3 local
    move %1 local %0 parameters
    move %2 local %1 parameters
    vlen %0 local *1 local
    if %0 local +1 empty
    if %2 local +1 done
    idec %2 local
    frame ^[(copy %0 arguments %1 local) (copy %1 arguments %2 local)]
    call void size/2
    frame ^[(copy %0 arguments %1 local) (copy %1 arguments %2 local)]
    call %0 local size/2
    .mark: done
    return
    .mark: empty
    throw %0 local
.end

.function: main/1
    allocate_registers %3 local
    move %1 local %0 parameters
    frame ^[(move %0 arguments (ptr %2 local %1 local) local) (move %1 arguments (integer %2 local 1) local)]
    call %0 local size/2
    return
.end
