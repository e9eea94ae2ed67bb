; The boolean that bitat produces is used as an operand of bitand.

.function: main/0
    allocate_registers %5 local
    .name: 1 flags
    .name: 2 count
    .name: 3 part
    .name: 4 masked
    bits %flags local 0b10110110
    integer %count local 4
    bitat %part local %flags local %count local
    bitand %masked local %flags local %part local ; error[type-mismatch]
    print %masked local
    izero %0 local
    return
.end
