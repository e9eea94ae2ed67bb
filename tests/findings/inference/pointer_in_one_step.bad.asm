; A parameter is dereferenced as an integer and a copy of it is then incremented directly.

.function: bump_twice/1
    allocate_registers %3 local
    .name: 1 counter
    .name: 2 alias
    move %counter local %0 parameters
    iinc *counter local
    copy %alias local %counter local
    iinc %alias local ; error[pointer-mismatch]
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 hits
    .name: 2 handle
    izero %hits local
    ptr %handle local %hits local
    frame %1
    move %0 arguments %handle local
    call void bump_twice/1
    print %hits local
    izero %0 local
    return
.end
