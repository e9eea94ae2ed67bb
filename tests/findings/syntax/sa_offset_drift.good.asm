; Right: assembles and exits with status 0; the print is never reached.
.function: main/0
    allocate_registers %1 local
    jump +3
    nop
    nop
    jump +2
    print %0 local ; warning[unreachable-code]
    nop
    nop
    izero %0 local
    return
.end
