; The recursive call passes its arguments in the wrong order.

.function: f/3
    allocate_registers %5 local
    .name: 1 n
    .name: 2 a
    .name: 3 t
    .name: 4 l
    move %n local %0 parameters
    move %a local %1 parameters
    move %t local %2 parameters
    if %n local +1 else1
    iinc %a local
    textlength %l local %t local
    print %l local
    idec %n local
    frame %3
    move %0 arguments %n local
    move %1 arguments %t local
    move %2 arguments %a local
    call void f/3 ; error[type-mismatch]
    .mark: else1
    return
.end

.function: main/1
    allocate_registers %5 local
    .name: 1 n
    .name: 2 scale
    .name: 3 a
    .name: 4 t
    ; The number of arguments, which is a free input.
    vlen %n local %0 parameters
    sub %n local %n local (integer %scale local 1) local
    izero %a local
    text %t local "a"
    frame %3
    move %0 arguments %n local
    move %1 arguments %a local
    move %2 arguments %t local
    call void f/3
    izero %0 local
    return
.end
