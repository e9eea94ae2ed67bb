; A deferred call gets a pointer to a value that is deleted before the function returns.

.function: log_total/1
    allocate_registers %2 local
    .name: 1 total
    move %total local %0 parameters
    print *total local ; error[expired-pointer]
    return
.end

.function: settle/0
    allocate_registers %4 local ; warning[unused-register]
    .name: 1 total
    .name: 2 view
    .name: 3 archive
    integer %total local 90
    ptr %view local %total local
    frame %1
    move %0 arguments %view local
    defer log_total/1
    iinc %total local
    delete %total local
    return
.end

.function: main/0
    allocate_registers %1 local
    frame %0
    call void settle/0
    izero %0 local
    return
.end
