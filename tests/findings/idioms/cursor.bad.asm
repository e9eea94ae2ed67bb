; A cursor sums a list of two cells, the second of which has a text for its head.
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
.function: sum/1
    allocate_registers %4 local
    .name: 1 c
    .name: 2 h
    .name: 3 key
    move %c local %0 parameters
    izero %0 local
    .mark: next
    if *c local +1 done
    structat %h local *c local (atom %key local 'head') local
    add %0 local %0 local *h local
    structat %c local *c local (atom %key local 'tail') local
    jump next
    .mark: done
    return
.end
.function: main/0
    allocate_registers %5 local
    .name: 1 l
    .name: 2 tmp
    .name: 3 ref
    .name: 4 s
    struct %l local
    frame ^[(move %0 arguments (text %tmp local "two") local) (move %1 arguments %l local)]
    call %l local cons/2
    frame ^[(move %0 arguments (integer %tmp local 1) local) (move %1 arguments %l local)]
    call %l local cons/2
    frame ^[(move %0 arguments (ptr %ref local %l local) local)]
    call %s local sum/1 ; error[type-mismatch]
    print %s local
    izero %0 local
    return
.end
