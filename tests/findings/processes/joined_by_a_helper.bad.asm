; A helper has joined a copy of the identifier.

.function: w/0
    allocate_registers %1 local
    integer %0 local 1
    return
.end

.function: await/1
    allocate_registers %2 local
    .name: 1 p
    move %p local %0 parameters
    join %0 local %p local infinity
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 a
    .name: 2 r
    frame %0
    process %a local w/0
    frame %1
    copy %0 arguments %a local
    call %r local await/1
    print %r local
    join %r local %a local infinity ; error[invalid-process-use]
    print %r local
    izero %0 local
    return
.end
