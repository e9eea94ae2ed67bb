; A helper of a recursive parser reads a field that the state has.
.function: peek/1
    allocate_registers %5 local
    .name: 1 p
    .name: 2 s
    .name: 3 key
    .name: 4 at
    move %p local %0 parameters
    structat %s local *p local (atom %key local 'source') local
    structat %at local *p local (atom %key local 'at') local
    textat %0 local *s local *at local
    return
.end
.function: accept/2
    allocate_registers %6 local
    .name: 1 p
    .name: 2 wanted
    .name: 3 c
    .name: 4 at
    .name: 5 key
    move %p local %0 parameters
    move %wanted local %1 parameters
    frame ^[(copy %0 arguments %p local)]
    call %c local peek/1
    texteq %0 local %c local %wanted local
    if %0 local +1 done
    structat %at local *p local (atom %key local 'at') local
    iinc *at local
    .mark: done
    return
.end
.function: factor/1
    allocate_registers %5 local
    .name: 1 p
    .name: 2 tmp
    .name: 3 t
    .name: 4 c
    move %p local %0 parameters
    frame ^[(copy %0 arguments %p local) (move %1 arguments (text %tmp local "(") local)]
    call %t local accept/2
    if %t local +1 digit
    frame ^[(copy %0 arguments %p local)]
    call void expression/1
    .mark: digit
    izero %0 local
    text %c local %0 local
    frame ^[(copy %0 arguments %p local) (move %1 arguments %c local)]
    call void accept/2
    return
.end
.function: term/1
    allocate_registers %2 local
    .name: 1 p
    move %p local %0 parameters
    frame ^[(copy %0 arguments %p local)]
    call %0 local factor/1
    return
.end
.function: expression/1
    allocate_registers %2 local
    .name: 1 p
    move %p local %0 parameters
    frame ^[(copy %0 arguments %p local)]
    call %0 local term/1
    frame ^[(copy %0 arguments %p local)]
    call void term/1
    return
.end
.function: calculate/1
    allocate_registers %7 local
    .name: 1 source
    .name: 2 p
    .name: 3 key
    .name: 4 tmp
    .name: 5 ref
    .name: 6 v
    move %source local %0 parameters
    struct %p local
    structinsert %p local (atom %key local 'source') local %source local
    structinsert %p local (atom %key local 'at') local (integer %tmp local 0) local
    try
    enter .block: b
        frame ^[(move %0 arguments (ptr %ref local %p local) local)]
        call %v local expression/1
        print %v local
        leave
    .end
    return
.end
.function: main/0
    allocate_registers %2 local
    .name: 1 tmp
    frame ^[(move %0 arguments (text %tmp local "(1+2") local)]
    call void calculate/1
    izero %0 local
    return
.end
