; The inner call deletes the static that the outer one then reads.

.function: walk/1
    allocate_registers %2 local
    .name: 1 n
    move %n local %0 parameters
    izero %1 static
    if %n local +1 else1
    idec %n local
    frame %1
    move %0 arguments %n local
    call void walk/1
    .mark: else1
    print %1 static ; error[empty-register]
    delete %1 static
    return
.end

.function: main/1
    allocate_registers %3 local
    .name: 1 n
    .name: 2 scale
    ; The number of arguments, which is a free input.
    vlen %n local %0 parameters
    sub %n local %n local (integer %scale local 1) local
    frame %1
    move %0 arguments %n local
    call void walk/1
    izero %0 local
    return
.end
