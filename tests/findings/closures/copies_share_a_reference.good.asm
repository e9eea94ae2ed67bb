; A closure and its copy count in the one register that they share.

.closure: tick/0
    .name: 1 n
    iinc %n local
    copy %0 local %n local
    return
.end

.function: mk/0
    allocate_registers %2 local
    .name: 1 n
    integer %n local -1
    closure %0 local tick/0
    capture %0 local %1 %n local
    return
.end

.function: use/1
    allocate_registers %3 local
    .name: 1 f
    .name: 2 x
    move %f local %0 parameters
    frame %0
    call %x local %f local
    print %x local
    return
.end

.function: main/0
    allocate_registers %4 local
    .name: 1 a
    .name: 2 y
    .name: 3 t
    frame %0
    call %a local mk/0
    frame %1
    copy %0 arguments %a local
    call void use/1
    frame %0
    call %y local %a local
    integer %t local 10
    div %t local %t local %y local
    print %t local
    izero %0 local
    return
.end
