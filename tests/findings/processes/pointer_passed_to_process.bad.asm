; A pointer is passed to a new process, which dereferences it.

.function: audit/1
    allocate_registers %3 local ; warning[unused-register]
    .name: 1 balance
    .name: 2 view
    move %view local %0 parameters
    print *view local ; error[expired-pointer]
    return
.end

.function: main/0
    allocate_registers %4 local
    .name: 1 balance
    .name: 2 view
    .name: 3 child
    integer %balance local 500
    ptr %view local %balance local
    frame %1
    copy %0 arguments %view local
    process %child local audit/1
    join void %child local infinity
    print *view local
    izero %0 local
    return
.end
