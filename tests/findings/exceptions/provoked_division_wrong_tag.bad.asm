; A division by zero is guarded by a handler for a tag that it does not raise.

.function: main/0
    allocate_registers %4 local
    .name: 1 total
    .name: 2 parts
    .name: 3 share
    integer %total local 12
    izero %parts local
    try
    catch "Out_of_range" .block: no_parts
        .name: 3 share
        draw void
        izero %share local
        leave
    .end
    enter .block: divide
        .name: 1 total
        .name: 2 parts
        .name: 3 share
        div %share local %total local %parts local ; error[zero-divisor]
        leave
    .end
    print %share local
    izero %0 local
    return
.end
