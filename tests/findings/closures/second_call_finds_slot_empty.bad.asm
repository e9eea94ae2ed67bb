; A closure returns its captured value by moving it out, so the second call finds the slot empty.

.closure: take_token/0
    .name: 1 token
    print %token local ; error[empty-register]
    move %0 local %token local
    return
.end

.function: main/0
    allocate_registers %4 local
    .name: 1 token
    .name: 2 taker
    .name: 3 taken
    text %token local "first"
    closure %taker local take_token/0
    capturemove %taker local %1 %token local
    frame %0
    call %taken local %taker local
    print %taken local
    frame %0
    call %taken local %taker local
    print %taken local
    izero %0 local
    return
.end
