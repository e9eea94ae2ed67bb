; Right: an error, because the kernel cannot read an @ source here.
.function: main/0
    allocate_registers %3 local
    integer %1 local 1
    text %2 local @1 local ; error[invalid-access]
    print %2 local
    izero %0 local
    return
.end
