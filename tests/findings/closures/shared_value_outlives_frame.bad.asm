; The closure keeps the text that its maker shared with it.

.closure: get/0
    .name: 1 n
    iinc %n local ; error[type-mismatch]
    copy %0 local %n local
    return
.end

.function: make/0
    allocate_registers %3 local
    .name: 1 n
    .name: 2 c
    text %n local "a"
    closure %c local get/0
    capture %c local %1 %n local
    move %0 local %c local
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 c
    .name: 2 r
    frame %0
    call %c local make/0
    frame %0
    call %r local %c local
    print %r local
    izero %0 local
    return
.end
