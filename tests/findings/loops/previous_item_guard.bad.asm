; The previous item is dropped at the end of each round but read without a guard.

.function: main/0
    allocate_registers %5 local
    .name: 1 current
    .name: 2 previous
    .name: 3 gap
    .name: 4 limit
    integer %current local 1
    integer %limit local 20
    izero %previous local
    .mark: again
    sub %gap local %current local %previous local ; error[empty-register]
    print %gap local
    copy %previous local %current local
    add %current local %current local %previous local
    delete %previous local
    lt %gap local %current local %limit local
    if %gap local again +1
    izero %0 local
    return
.end
