; A saturating increment is applied to a pointer instead of to the bits behind it.

.function: main/0
    allocate_registers %3 local
    .name: 1 volume
    .name: 2 knob
    bits %volume local 0b01111110
    ptr %knob local %volume local
    saturatingsincrement *knob local
    saturatingsincrement %knob local ; error[pointer-mismatch]
    print %volume local
    izero %0 local
    return
.end
