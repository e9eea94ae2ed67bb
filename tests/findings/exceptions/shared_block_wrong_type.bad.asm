; Two functions enter one block that measures a vector, and the second has text in that register.

.block: describe
    .name: 1 subject
    .name: 2 summary
    vlen %summary local %subject local ; error[type-mismatch]
    print %summary local
    leave
.end

.function: describe_list/0
    allocate_registers %3 local
    .name: 1 subject
    .name: 2 summary
    vector %subject local
    try
    enter describe
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 subject
    .name: 2 summary
    frame %0
    call void describe_list/0
    text %subject local "inventory"
    try
    enter describe
    izero %0 local
    return
.end
