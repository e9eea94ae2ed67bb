; The return register is filled and then moved into a vector before the function returns.

.function: next_ticket/0
    allocate_registers %2 local
    .name: 1 issued
    vector %issued local
    integer %0 local 101
    vpush %issued local %0 local
    print %issued local
    return
.end

.function: main/0
    allocate_registers %2 local
    .name: 1 ticket
    frame %0
    call %ticket local next_ticket/0 ; error[missing-result]
    print %ticket local
    izero %0 local
    return
.end
