; `greet/0` leaves nothing in local register 0, so its call needs a `void` target.

.function: greet/0
    allocate_registers %2 local
    print (text %1 local "hello") local
    return
.end

.function: main/0
    allocate_registers %2 local
    .name: iota result

    frame %0
    call %result local greet/0 ; error[missing-result]
    print %result local

    izero %0 local
    return
.end
