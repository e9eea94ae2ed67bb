; Static register 16 is written, but the static set ends at register 15.

.function: main/0
    allocate_registers %2 local
    .name: 1 sum
    .name: 16 base
    .name: 200 offset
    integer %base static 30 ; error[register-out-of-range]
    integer %offset global 12
    add %sum local %base static %offset global
    print %sum local
    izero %0 local
    return
.end
