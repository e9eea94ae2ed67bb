; A fault that a handler catches may be meant, so it is only a warning.

.function: main/0
    allocate_registers %3 local
    .name: iota total
    .name: iota count

    integer %total local 10
    izero %count local

    try
    catch "Exception" .block: no_length
        draw void
        leave
    .end
    enter .block: measure
        textlength %total local %count local ; warning[type-mismatch]
        leave
    .end
    print %total local

    izero %0 local
    return
.end
