; An eight-bit string is rotated by eleven places, which is more than its width.

.function: main/0
    allocate_registers %4 local
    .name: 1 pattern
    .name: 2 spare
    .name: 3 distance
    bits %pattern local 0b10010110
    copy %spare local %pattern local
    integer %distance local 11
    shl void %spare local %distance local
    print %spare local
    rol %pattern local %distance local ; error[index-out-of-range]
    print %pattern local
    izero %0 local
    return
.end
