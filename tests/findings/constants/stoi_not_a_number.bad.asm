; A string literal that does not begin with a number is converted to an integer.

.function: main/0
    allocate_registers %3 local
    .name: 1 field
    .name: 2 width
    string %field local "px12"
    stoi %width local %field local ; error[invalid-conversion]
    iinc %width local
    print %width local
    izero %0 local
    return
.end
