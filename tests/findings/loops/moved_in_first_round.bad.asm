; The greeting is moved away in the first round and printed again in the second.

.function: main/0
    allocate_registers %4 local
    .name: 1 greeting
    .name: 2 line
    .name: 3 left
    text %greeting local "hello"
    integer %left local 3
    .mark: again
    print %greeting local ; error[empty-register]
    move %line local %greeting local
    textlength %0 local %line local
    print %0 local
    idec %left local
    if %left local again +1
    izero %0 local
    return
.end
