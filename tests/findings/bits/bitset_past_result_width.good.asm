; Bit 12 is set in the result of bitor, which is as wide as its sixteen-bit left operand.

.function: main/0
    allocate_registers %6 local
    .name: 1 narrow
    .name: 2 width
    .name: 3 wide
    .name: 4 merged
    .name: 5 index
    bits %narrow local 0x0f
    integer %width local 16
    bits %wide local %width local
    bitor %merged local %wide local %narrow local ; warning[width-mismatch]
    integer %index local 12
    bitset %merged local %index local true
    print %merged local
    izero %0 local
    return
.end
