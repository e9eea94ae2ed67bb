; The captured placeholder is replaced before the other arm runs.

.closure: cell/2
    .name: 1 v
    .name: 2 op
    move %op local %0 parameters
    if %op local +1 else1
    move %v local %1 parameters
    izero %0 local
    jump fi1
    .mark: else1
    textlength %0 local %v local
    .mark: fi1
    return
.end

.function: make/0
    allocate_registers %3 local
    .name: 1 c
    .name: 2 v
    closure %c local cell/2
    izero %v local
    capturemove %c local %1 %v local
    move %0 local %c local
    return
.end

.function: main/0
    allocate_registers %5 local
    .name: 1 c
    .name: 2 op
    .name: 3 t
    .name: 4 r
    frame %0
    call %c local make/0
    integer %op local 1
    text %t local "abc"
    frame %2
    copy %0 arguments %op local
    copy %1 arguments %t local
    call void %c local
    izero %op local
    frame %2
    copy %0 arguments %op local
    copy %1 arguments %op local
    call %r local %c local
    print %r local
    izero %0 local
    return
.end
