; A loop with two entries is entered at the half that needs a value only the other half sets.

.function: main/0
    allocate_registers %4 local
    .name: %iota resume
    .name: %iota left
    .name: %iota token
    integer %left local 3
    integer %resume local 1
    if %resume local +1 fresh
    jump measure
    .mark: fresh
    integer %token local 8
    .mark: describe
    iinc %token local
    text %token local %token local
    .mark: measure
    textlength %token local %token local ; error[empty-register]
    print %token local
    idec %left local
    if %left local describe +1
    izero %0 local
    return
.end
