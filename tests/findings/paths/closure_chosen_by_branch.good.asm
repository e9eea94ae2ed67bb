; The correction of closure_chosen_by_branch.bad.asm.
.closure: count/0
    iinc %1 local
    return
.end

.closure: measure/0
    textlength %2 local %1 local
    return
.end

.function: main/1
    allocate_registers %4 local
    vlen %1 local %0 parameters
    if %1 local +1 other
    closure %2 local count/0
    izero %3 local
    capturemove %2 local %1 %3 local
    jump go
    .mark: other
    closure %2 local measure/0
    capturemove %2 local %1 (text %3 local "t") local
    .mark: go
    frame %0
    call void %2 local
    izero %0 local
    return
.end
