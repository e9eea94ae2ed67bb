; An empty struct is false.

.function: show/1
    allocate_registers %4 local
    .name: 1 l
    .name: 2 key
    .name: 3 h
    move %l local %0 parameters
    if %l local +1 else1
    atom %key local 'head'
    structremove %h local %l local %key local
    print %h local
    .mark: else1
    return
.end

.function: main/0
    allocate_registers %2 local
    .name: 1 l
    struct %l local
    frame %1
    move %0 arguments %l local
    call void show/1
    izero %0 local
    return
.end
