; A fault in another process does not stop this write from counting.

.function: safe/1
    allocate_registers %4 local
    .name: 1 d
    move %d local %0 parameters
    try
    catch "Zero_division" h
    enter b
    return
.end

.block: b
    .name: 1 d
    .name: 2 t
    integer %t local 1
    div %t local %t local %d local
    leave
.end

.block: h
    .name: 3 e
    draw %e local
    print %e local
    leave
.end

.function: main/0
    allocate_registers %10 local
    .name: 1 x
    .name: 2 y
    .name: 3 v
    .name: 4 p
    .name: 5 i
    .name: 6 scale
    .name: 7 z
    .name: 8 w
    .name: 9 t
    izero %x local
    izero %y local
    vector %v local
    ptr %p local %x local
    vpush %v local %p local
    ptr %p local %y local
    vpush %v local %p local
    ; A number that the analyser cannot know.
    self %i local
    text %i local %i local
    textlength %i local %i local
    div %i local %i local %i local
    integer %scale local 0
    mul %i local %i local %scale local
    vpop %p local %v local %i local
    izero %z local
    frame %1
    move %0 arguments %z local
    process %w local safe/1
    iinc *p local
    integer %t local 10
    div %t local %t local %x local ; warning[zero-divisor]
    print %t local
    join void %w local
    izero %0 local
    return
.end
