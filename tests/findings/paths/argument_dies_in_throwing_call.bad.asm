; A handler follows a pointer to the argument of the call that threw.
.function: fail/1
    allocate_registers %2 local
    throw (atom %1 local 'no') local
.end

.block: attempt
    frame %1
    move %0 arguments %1 local
    call void fail/1
    leave
.end

.block: recover
    draw void
    print *2 local ; error[expired-pointer]
    leave
.end

.function: main/1
    allocate_registers %3 local
    float %1 local 5.5
    ptr %2 local %1 local
    try
    catch "Atom" recover
    enter attempt
    izero %0 local
    return
.end
