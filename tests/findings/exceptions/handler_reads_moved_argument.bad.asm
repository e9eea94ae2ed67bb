; The handler prints a request that the block had moved into the call that threw.

.function: submit/1
    allocate_registers %2 local
    .name: 1 request
    move %request local %0 parameters
    throw %request local
    return
.end

.function: main/0
    allocate_registers %3 local ; warning[unused-register]
    .name: 1 request
    .name: 2 gone
    text %request local "order 7"
    try
    catch "Text" .block: complain
        .name: 1 request
        .name: 2 gone
        draw void
        print %request local ; error[empty-register]
        leave
    .end
    enter .block: hand_over
        .name: 1 request
        frame %1
        move %0 arguments %request local
        call void submit/1
        leave
    .end
    izero %0 local
    return
.end
