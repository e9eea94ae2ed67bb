; The last round rotates by more than the width.

.function: main/0
    allocate_registers %5 local
    bits %1 local 0x81
    integer %2 local 9
    izero %3 local

    .mark: next
    rol %1 local %3 local ; error[index-out-of-range]
    iinc %3 local
    if (lte %4 local %3 local %2 local) local next +1

    izero %0 local
    return
.end
