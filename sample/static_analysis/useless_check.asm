; The register was filled on the line before, so it cannot be empty.

.function: main/0
    allocate_registers %3 local
    .name: iota count
    .name: iota is_empty

    integer %count local 3
    isnull %is_empty local %count local ; warning[useless-check]
    print %is_empty local
    print %count local

    izero %0 local
    return
.end
