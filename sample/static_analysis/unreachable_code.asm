; The jump was meant to be an `if`.

.function: main/0
    allocate_registers %2 local
    .name: iota count

    integer %count local 3
    jump show
    iinc %count local ; warning[unreachable-code]
    .mark: show
    print %count local

    izero %0 local
    return
.end
