; A callee reads an option's value only under the tag 'Some'.
.function: get/1
    allocate_registers %5 local
    .name: 1 o
    .name: 2 t
    .name: 3 key
    .name: 4 c
    move %o local %0 parameters
    izero %0 local
    structat %t local %o local (atom %key local 'tag') local
    atomeq %c local *t local (atom %key local 'Some') local
    if %c local +1 done
    structremove %0 local %o local (atom %key local 'value') local
    .mark: done
    return
.end
.function: main/1
    allocate_registers %8 local
    .name: 1 args
    .name: 2 n
    .name: 3 s
    .name: 4 key
    .name: 5 key2
    .name: 6 tmp
    .name: 7 c
    move %args local %0 parameters
    vlen %n local %args local
    struct %s local
    if %n local some
    structinsert %s local (atom %key local 'tag') local (atom %key2 local 'None') local
    jump go
    .mark: some
    structinsert %s local (atom %key local 'tag') local (atom %key2 local 'Some') local
    structinsert %s local (atom %key local 'value') local (integer %tmp local 1) local
    .mark: go
    frame ^[(move %0 arguments %s local)]
    call %c local get/1
    print %c local
    izero %0 local
    return
.end
