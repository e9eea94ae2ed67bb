; A continue path skips the refill, so the next round extends an empty register.

.function: main/0
    allocate_registers %6 local
    .name: %iota buffer
    .name: %iota dot
    .name: %iota left
    .name: %iota two
    .name: %iota skip
    text %buffer local ">"
    text %dot local "."
    integer %left local 4
    integer %two local 2
    .mark: again
    idec %left local
    if %left local +1 done
    textconcat %buffer local %buffer local %dot local ; error[empty-register]
    print %buffer local
    delete %buffer local
    eq %skip local %left local %two local
    if %skip local again +1
    text %buffer local ">"
    jump again
    .mark: done
    izero %0 local
    return
.end
