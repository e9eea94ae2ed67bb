; Code after a do-while loop joins a text with the integer counter.

.function: main/0
    allocate_registers %4 local
    .name: 1 count
    .name: 2 limit
    .name: 3 more
    izero %count local
    integer %limit local 3
    .mark: again
    iinc %count local
    lt %more local %count local %limit local
    if %more local again +1
    text %more local " rounds"
    textconcat %more local %count local %more local ; error[type-mismatch]
    print %more local
    izero %0 local
    return
.end
