; The result has the 8 bits of the left operand, so half of the mask is ignored.

.function: main/0
    allocate_registers %3 local
    .name: iota flags
    .name: iota mask

    bits %flags local 0xa5
    bits %mask local 0xff0f
    bitand %flags local %flags local %mask local ; warning[width-mismatch]
    print %flags local

    izero %0 local
    return
.end
