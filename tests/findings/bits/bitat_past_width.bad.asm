; Bit 8 is read from a bit string that is eight bits wide.

.function: main/0
    allocate_registers %4 local
    .name: 1 mode
    .name: 2 index
    .name: 3 enabled
    bits %mode local 0b101
    integer %index local 8
    bitat %enabled local %mode local %index local ; error[index-out-of-range]
    print %enabled local
    izero %0 local
    return
.end
