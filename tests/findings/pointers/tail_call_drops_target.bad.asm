; A pointer to a local is passed to a tail call, which discards that local first.

.function: show/1
    allocate_registers %2 local
    .name: %iota view
    move %view local %0 parameters
    print *view local ; error[expired-pointer]
    return
.end

.function: relay/1
    allocate_registers %3 local
    .name: %iota item
    .name: %iota view
    move %item local %0 parameters
    ptr %view local %item local
    frame %1
    move %0 arguments %view local
    tailcall show/1
.end

.function: main/0
    allocate_registers %2 local
    .name: %iota code
    integer %code local 404
    frame %1
    move %0 arguments %code local
    call void relay/1
    izero %0 local
    return
.end
