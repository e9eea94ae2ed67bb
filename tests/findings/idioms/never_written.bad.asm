; A recursive function reads a global that nothing in the program writes.
.function: factorial/1
    allocate_registers %4 local
    .name: 1 n
    .name: 2 m
    .name: 3 tmp
    move %n local %0 parameters
    integer %0 local 1
    if %n local +1 done
    sub %m local %n local (integer %tmp local 1) local
    frame ^[(move %0 arguments %m local)]
    call %0 local factorial/1
    mul %0 local %0 local %1 global ; error[empty-register]
    .mark: done
    return
.end
.function: main/0
    allocate_registers %3 local
    .name: 1 tmp
    .name: 2 x
    frame ^[(move %0 arguments (integer %tmp local 3) local)]
    call %x local factorial/1
    print %x local
    izero %0 local
    return
.end
