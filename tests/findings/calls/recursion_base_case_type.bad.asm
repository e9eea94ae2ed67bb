; The base case of a recursive sum returns a text, which the level above adds to.

.function: sum_to/1
    allocate_registers %3 local
    .name: %iota number
    .name: %iota rest
    move %number local %0 parameters
    if %number local descend +1
    text %0 local "0"
    return
    .mark: descend
    copy %rest local %number local
    idec %rest local
    frame %1
    move %0 arguments %rest local
    call %rest local sum_to/1
    add %0 local %number local %rest local ; error[type-mismatch]
    return
.end

.function: main/0
    allocate_registers %2 local
    .name: %iota total
    integer %total local 4
    frame %1
    move %0 arguments %total local
    call %total local sum_to/1
    print %total local
    izero %0 local
    return
.end
