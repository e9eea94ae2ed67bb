; Left out, the second target is the next instruction, where the first one leads too.

.function: main/0
    allocate_registers %2 local
    .name: iota count

    integer %count local 3
    if %count local show ; warning[useless-branch]
    .mark: show
    print %count local

    izero %0 local
    return
.end
