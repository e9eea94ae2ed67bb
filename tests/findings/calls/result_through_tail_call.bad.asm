; A text result arrives through a tail call and is decremented by the caller.

.function: render/1
    allocate_registers %2 local
    .name: %iota item
    move %item local %0 parameters
    text %0 local %item local
    return
.end

.function: width_of/1
    allocate_registers %2 local
    .name: %iota item
    move %item local %0 parameters
    integer %0 local 0
    print %0 local
    frame %1
    move %0 arguments %item local
    tailcall render/1
.end

.function: main/0
    allocate_registers %2 local
    .name: %iota amount
    integer %amount local 1500
    frame %1
    move %0 arguments %amount local
    call %amount local width_of/1
    idec %amount local ; error[type-mismatch]
    print %amount local
    izero %0 local
    return
.end
