; A pointer made before a loop expires when the first round replaces its target.

.function: main/0
    allocate_registers %4 local
    .name: 1 power
    .name: 2 view
    .name: 3 left
    integer %power local 1
    integer %left local 3
    ptr %view local %power local
    .mark: again
    print *view local ; error[expired-pointer]
    add %power local %power local %power local
    idec %left local
    if %left local again +1
    izero %0 local
    return
.end
