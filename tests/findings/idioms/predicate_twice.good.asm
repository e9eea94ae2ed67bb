; A helper that is asked the same question twice gives the same answer.
.function: big/1
    allocate_registers %3 local
    .name: 1 n
    .name: 2 tmp
    move %n local %0 parameters
    gt %0 local %n local (integer %tmp local 0) local
    return
.end
.function: main/1
    allocate_registers %5 local
    .name: 1 args
    .name: 2 n
    .name: 3 t
    .name: 4 x
    move %args local %0 parameters
    vlen %n local %args local
    frame ^[(copy %0 arguments %n local)]
    call %t local big/1
    if %t local +1 mid
    text %x local "a"
    .mark: mid
    print %n local
    frame ^[(copy %0 arguments %n local)]
    call %t local big/1
    if %t local +1 done
    print %x local
    .mark: done
    nop
    izero %0 local
    return
.end
