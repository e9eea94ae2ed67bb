; A helper returns a vector of text, and the caller decrements one of its elements.

.function: wrap/1
    allocate_registers %2 local
    .name: 1 item
    move %item local %0 parameters
    vector %0 local
    vpush %0 local %item local
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 item
    .name: 2 box
    text %item local "spare"
    frame %1
    move %0 arguments %item local
    call %box local wrap/1
    print %box local
    vpop %item local %box local void
    idec %item local ; error[type-mismatch]
    print %item local
    izero %0 local
    return
.end
