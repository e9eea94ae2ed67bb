; A helper uses its value by a tag, which the caller gets wrong.
.function: size/2
    allocate_registers %4 local
    move %1 local %0 parameters
    move %2 local %1 parameters
    atomeq %3 local %1 local (atom %3 local 'text') local
    if %3 local +1 other
    textlength %0 local %2 local
    return
    .mark: other
    vlen %0 local %2 local
    return
.end

.function: main/1
    allocate_registers %2 local
    frame %2
    atom %0 arguments 'text'
    vector %1 arguments
    call %1 local size/2 ; error[type-mismatch]
    print %1 local
    izero %0 local
    return
.end
