; `vpush` moves its operand, so the second round of the loop has nothing left to push.

.function: main/0
    allocate_registers %4 local
    .name: iota names
    .name: iota name
    .name: iota rounds

    vector %names local
    text %name local "anonymous"
    integer %rounds local 3

    .mark: again
    vpush %names local %name local ; error[empty-register]
    idec %rounds local
    if %rounds local again
    print %names local

    izero %0 local
    return
.end
