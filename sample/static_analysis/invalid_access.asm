; `move` takes a value out of a register, and cannot reach through a pointer. `copy` can.

.function: main/0
    allocate_registers %4 local
    .name: iota number
    .name: iota pointer
    .name: iota taken

    integer %number local 42
    ptr %pointer local %number local
    move %taken local *pointer local ; error[invalid-access]
    print %taken local

    izero %0 local
    return
.end
