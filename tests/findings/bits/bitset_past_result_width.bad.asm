; Bit 12 is set in the result of bitor, which is only as wide as its eight-bit left operand.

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
    bitor %merged local %narrow local %wide local ; warning[width-mismatch]
    integer %index local 12
    bitset %merged local %index local true ; error[index-out-of-range]
    print %merged local
    izero %0 local
    return
.end
