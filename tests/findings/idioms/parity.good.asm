; Even rounds store the value that odd rounds read.
.function: main/1
    allocate_registers %9 local
    .name: 1 args
    .name: 2 i
    .name: 3 n
    .name: 4 tmp
    .name: 5 h
    .name: 6 t
    .name: 7 left
    .name: 8 s
    move %args local %0 parameters
    integer %i local 0
    vlen %n local %args local
    add %n local %n local (integer %tmp local 5) local
    .mark: next
    div %h local %i local (integer %tmp local 2) local
    mul %h local %h local (integer %tmp local 2) local
    eq %t local %h local %i local
    if %t local +1 odd
    copy %left local %i local
    jump on
    .mark: odd
    add %s local %left local %i local
    print %s local
    .mark: on
    iinc %i local
    lt %t local %i local %n local
    if %t local next
    izero %0 local
    return
.end
