; Each instruction in brackets counts as one, so `+2` is the `print` and not the `nop`.
.function: main/1
    allocate_registers %3 local
    vlen %1 local (move %2 local %0 parameters) local
    if %1 local +1 +2 ; warning[misleading-literal]
    print (copy %2 local %1 local) local
    nop
    if %1 local +1 +3
    print (copy %2 local %1 local) local
    izero %0 local
    return
.end
