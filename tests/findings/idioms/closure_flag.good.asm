; A closure's first call sets a flag and the total that later calls add to.
.closure: c/1
    .name: 1 started
    .name: 2 x
    .name: 3 total
    move %x local %0 parameters
    if %started local +1 first
    add %total local %total local %x local
    print %total local
    return
    .mark: first
    move %total local %x local
    iinc %started local
    return
.end
.function: main/1
    allocate_registers %5 local
    .name: 1 args
    .name: 2 n
    .name: 3 c
    .name: 4 tmp
    move %args local %0 parameters
    vlen %n local %args local
    iinc %n local
    closure %c local c/1
    capturemove %c local %1 (integer %tmp local 0) local
    .mark: again
    frame ^[(copy %0 arguments %n local)]
    call void %c local
    idec %n local
    if %n local again
    izero %0 local
    return
.end
