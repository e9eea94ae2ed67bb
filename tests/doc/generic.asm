; Generic and recursive functions, with no caller to say what they are used at.

.function: identity/1
    allocate_registers %1 local
    move %0 local %0 parameters
    return
.end

.function: first/2
    allocate_registers %1 local
    move %0 local %0 parameters
    return
.end

.function: apply/2
    allocate_registers %3 local
    move %1 local %0 parameters
    frame ^[(move %0 arguments (move %2 local %1 parameters) local)]
    call %0 local %1 local
    return
.end

.function: flip/1
    allocate_registers %4 local
    move %1 local %0 parameters
    struct %0 local
    structremove %3 local %1 local (atom %2 local 'left') local
    structinsert %0 local (atom %2 local 'right') local %3 local
    structremove %3 local %1 local (atom %2 local 'right') local
    structinsert %0 local (atom %2 local 'left') local %3 local
    return
.end

.function: countdown/1
    allocate_registers %2 local
    move %1 local %0 parameters
    if %1 local +1 done
    idec %1 local
    frame ^[(move %0 arguments %1 local)]
    call void countdown/1
    .mark: done
    return
.end

.function: reverse/1
    allocate_registers %3 local
    move %1 local %0 parameters
    vector %0 local
    .mark: next
    if %1 local +1 done
    vpush %0 local (vpop %2 local %1 local void) local
    jump next
    .mark: done
    return
.end

.function: total/1
    allocate_registers %4 local
    move %1 local %0 parameters
    izero %0 local
    .mark: next
    if *1 local +1 done
    structat %3 local *1 local (atom %2 local 'head') local
    add %0 local %0 local *3 local
    structat %1 local *1 local (atom %2 local 'tail') local
    jump next
    .mark: done
    return
.end

.function: size/1
    allocate_registers %4 local
    move %1 local %0 parameters
    izero %0 local
    if %1 local +1 done
    structremove %3 local %1 local (atom %2 local 'left') local
    frame ^[(move %0 arguments %3 local)]
    call %3 local size/1
    add %0 local %0 local %3 local
    structremove %3 local %1 local (atom %2 local 'right') local
    frame ^[(move %0 arguments %3 local)]
    call %3 local size/1
    add %0 local %0 local %3 local
    iinc %0 local
    .mark: done
    return
.end

.function: range/1
    allocate_registers %4 local
    move %1 local %0 parameters
    struct %0 local
    if %1 local +1 done
    structinsert %0 local (atom %2 local 'head') local (copy %3 local %1 local) local
    idec %1 local
    frame ^[(move %0 arguments %1 local)]
    call %3 local range/1
    structinsert %0 local (atom %2 local 'tail') local %3 local
    .mark: done
    return
.end
