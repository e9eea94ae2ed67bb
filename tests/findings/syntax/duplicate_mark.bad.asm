; Right: an error at the second mark.
.function: main/0
    allocate_registers %2 local
    integer %1 local 1
    jump here
    .mark: here
    print %1 local
    .mark: here ; error[duplicate-definition]
    print %1 local
    izero %0 local
    return
.end
