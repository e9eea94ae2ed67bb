; Right: assembles; the body is in another module.
.signature: far/0 ; warning[unprovided-signature]
.function: main/0
    allocate_registers %2 local
    closure %1 local far/0
    print %1 local
    izero %0 local
    return
.end
