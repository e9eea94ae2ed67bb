; Each arm of a branch sets up its own handler, and one leaves a register empty.
.block: risky
    throw (integer %3 local 1) local
    leave
.end
.block: on_a
    leave
.end
.block: on_b
    integer %2 local 2
    leave
.end
.function: main/1
    allocate_registers %4 local
    move %1 local %0 parameters
    vlen %1 local %1 local
    gt %1 local %1 local (integer %3 local 1) local
    try
    if %1 local b +1
    catch "Integer" on_a
    jump go
    .mark: b
    catch "Integer" on_b
    .mark: go
    enter risky
    print %2 local ; error[empty-register]
    izero %0 local
    return
.end
