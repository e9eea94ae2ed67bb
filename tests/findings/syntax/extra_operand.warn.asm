; The reference drops whatever follows the last operand.
.function: main/0
    allocate_registers %2 local
    integer %1 local 5 6 ; warning[misleading-literal]
    print %1 local %0 local "x" ; warning[misleading-literal]
    copy %0 local %1 locl ; warning[misleading-literal]
    print %0 local
    izero %0 local 0 ; warning[misleading-literal]
    return
.end
