; `add` replaces the total with a new value, and the pointer to the old one expires.

.function: main/0
    allocate_registers %3 local
    .name: iota total
    .name: iota pointer

    integer %total local 21
    ptr %pointer local %total local
    add %total local %total local %total local
    print *pointer local ; error[expired-pointer]
    print %total local

    izero %0 local
    return
.end
