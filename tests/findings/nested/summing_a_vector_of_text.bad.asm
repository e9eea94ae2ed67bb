; A loop fills a vector with texts and a second loop adds them up as numbers.

.function: main/0
    allocate_registers %6 local
    .name: %iota labels
    .name: %iota index
    .name: %iota label
    .name: %iota sum
    .name: %iota cell
    vector %labels local
    integer %index local 3
    .mark: fill
    text %label local %index local
    vpush %labels local %label local
    idec %index local
    if %index local fill +1
    izero %sum local
    vlen %index local %labels local
    .mark: total
    idec %index local
    vat %cell local %labels local %index local
    add %sum local %sum local *cell local ; error[type-mismatch]
    if %index local total +1
    print %sum local
    izero %0 local
    return
.end
