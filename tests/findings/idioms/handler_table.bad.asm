; Every handler in a table is called with one argument; one of them takes two.
.function: show/1
    allocate_registers %2 local
    .name: 1 x
    move %x local %0 parameters
    print %x local
    return
.end
.function: twice/2
    allocate_registers %3 local
    .name: 1 x
    .name: 2 y
    move %x local %0 parameters
    move %y local %1 parameters
    print %y local
    print %x local
    return
.end
.function: main/0
    allocate_registers %4 local
    .name: 1 v
    .name: 2 f
    .name: 3 tmp
    vector %v local
    function %f local show/1
    vpush %v local %f local
    function %f local twice/2
    vpush %v local %f local
    .mark: next
    vpop %f local %v local void
    frame ^[(move %0 arguments (integer %tmp local 3) local)]
    call void %f local ; error[arity-mismatch]
    if %v local next
    izero %0 local
    return
.end
