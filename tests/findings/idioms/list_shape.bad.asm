; A list ends in the empty struct, which is false. After a reversal, the tail is taken from the empty struct too.
.function: cons/2
    allocate_registers %4 local
    .name: 1 h
    .name: 2 t
    .name: 3 key
    move %h local %0 parameters
    move %t local %1 parameters
    struct %0 local
    structinsert %0 local (atom %key local 'head') local %h local
    structinsert %0 local (atom %key local 'tail') local %t local
    return
.end
.function: range/1
    allocate_registers %2 local
    .name: 1 n
    move %n local %0 parameters
    struct %0 local
    .mark: next
    if %n local +1 done
    frame ^[(copy %0 arguments %n local) (move %1 arguments %0 local)]
    call %0 local cons/2
    idec %n local
    jump next
    .mark: done
    return
.end
.function: reverse/1
    allocate_registers %4 local
    .name: 1 l
    .name: 2 r
    .name: 3 key
    move %l local %0 parameters
    struct %0 local
    .mark: next
    if %l local +1 done
    structremove %r local %l local (atom %key local 'tail') local
    structinsert %l local (atom %key local 'tail') local %0 local
    move %0 local %l local
    move %l local %r local
    jump next
    .mark: done
    return
.end
.function: rest/1
    allocate_registers %3 local
    .name: 1 l
    .name: 2 key
    move %l local %0 parameters
    structremove %l local %l local (atom %key local 'tail') local
    .mark: empty
    move %0 local %l local
    return
.end
.function: main/0
    allocate_registers %3 local
    .name: 1 tmp
    .name: 2 l
    frame ^[(move %0 arguments (integer %tmp local 0) local)]
    call %l local range/1
    frame ^[(move %0 arguments %l local)]
    call %l local reverse/1
    frame ^[(move %0 arguments %l local)]
    call %l local rest/1 ; error[missing-field]
    print %l local
    izero %0 local
    return
.end
