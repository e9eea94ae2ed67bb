; A recursive evaluator reads a field that nothing ever inserts.
.function: eval/1
    allocate_registers %8 local
    .name: 1 e
    .name: 2 t
    .name: 3 key
    .name: 4 c
    .name: 5 p
    .name: 6 x
    .name: 7 tmp
    move %e local %0 parameters
    structat %t local *e local (atom %key local 'tag') local
    atomeq %c local *t local (atom %key local 'Num') local
    if %c local +1 neg
    structat %p local *e local (atom %key local 'values') local ; error[missing-field]
    copy %0 local *p local
    return
    .mark: neg
    structat %p local *e local (atom %key local 'arg') local
    frame ^[(move %0 arguments %p local)]
    call %x local eval/1
    sub %0 local (integer %tmp local 0) local %x local
    return
.end
.function: main/0
    allocate_registers %8 local
    .name: 1 a
    .name: 2 key
    .name: 3 key2
    .name: 4 tmp
    .name: 5 b
    .name: 6 ref
    .name: 7 x
    struct %a local
    structinsert %a local (atom %key local 'tag') local (atom %key2 local 'Num') local
    structinsert %a local (atom %key local 'value') local (integer %tmp local 2) local
    struct %b local
    structinsert %b local (atom %key local 'tag') local (atom %key2 local 'Neg') local
    structinsert %b local (atom %key local 'arg') local %a local
    frame ^[(move %0 arguments (ptr %ref local %b local) local)]
    call %x local eval/1
    print %x local
    izero %0 local
    return
.end
