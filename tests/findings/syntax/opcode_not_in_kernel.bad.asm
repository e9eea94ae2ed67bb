; Right: an error, because the kernel does not implement checkeduadd.
.function: main/0
    allocate_registers %2 local
    bits %1 local 0x01
    checkeduadd %1 local %1 local %1 local ; error[unsupported-instruction]
    print %1 local
    izero %0 local
    return
.end
