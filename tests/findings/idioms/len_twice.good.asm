; A vector is true if its length is not zero.
.function: main/1
    allocate_registers %5 local
    .name: 1 args
    .name: 2 n
    .name: 3 x
    .name: 4 tmp
    move %args local %0 parameters
    vlen %n local %args local
    if %n local +1 mid
    vat %x local %args local (integer %tmp local 0) local
    .mark: mid
    print %n local
    if %args local +1 done
    print *x local
    .mark: done
    nop
    izero %0 local
    return
.end
