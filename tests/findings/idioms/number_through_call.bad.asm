; A helper's sum has the type of its argument, which is an integer on one path and a float on the other; the caller increments it.
.function: twice/1
    allocate_registers %2 local
    .name: 1 x
    move %x local %0 parameters
    add %0 local %x local %x local
    return
.end
.function: main/1
    allocate_registers %5 local
    .name: 1 args
    .name: 2 n
    .name: 3 x
    .name: 4 y
    move %args local %0 parameters
    vlen %n local %args local
    integer %x local 1
    if %n local +1 go
    float %x local 2.0
    .mark: go
    frame ^[(copy %0 arguments %x local)]
    call %y local twice/1
    iinc %y local ; error[type-mismatch]
    print %y local
    izero %0 local
    return
.end
