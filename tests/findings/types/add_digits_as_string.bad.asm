; A string of digits is added to an integer without being converted.

.function: main/0
    allocate_registers %4 local
    .name: 1 input
    .name: 2 bonus
    .name: 3 total
    string %input local "35"
    integer %bonus local 7
    add %total local %bonus local %input local ; error[type-mismatch]
    print %total local
    izero %0 local
    return
.end
