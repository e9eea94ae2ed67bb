; Slot 1 is then empty, but that is the same mistake.

.function: pair/2
    allocate_registers %3 local
    .name: 1 a
    .name: 2 b
    move %a local %0 parameters
    move %b local %1 parameters
    print %a local
    print %b local
    return
.end

.function: main/0
    allocate_registers %2 local
    .name: 1 x
    integer %x local 1
    frame %2
    copy %0 arguments %x local
    copy %0 arguments %x local ; error[invalid-frame]
    call void pair/2
    izero %0 local
    return
.end
