; An object is a struct of closures that share a register. One is called by name through a helper; the other reads a scratch register that nothing sets.
.closure: bump/0
    .name: 1 n
    iinc %n local
    return
.end
.closure: show/0
    .name: 1 n
    .name: 2 tmp
    .name: 3 part
    textconcat %0 local (text %tmp local "n = ") local %part local ; error[empty-register]
    return
.end
.function: make/1
    allocate_registers %4 local
    .name: 1 n
    .name: 2 m
    .name: 3 key
    move %n local %0 parameters
    struct %0 local
    closure %m local bump/0
    capture %m local %1 %n local
    structinsert %0 local (atom %key local 'bump') local %m local
    closure %m local show/0
    capture %m local %1 %n local
    structinsert %0 local (atom %key local 'show') local %m local
    return
.end
.function: invoke/2
    allocate_registers %4 local
    .name: 1 o
    .name: 2 name
    .name: 3 m
    move %o local %0 parameters
    move %name local %1 parameters
    structat %m local *o local %name local
    frame %0
    call void *m local
    return
.end
.function: twice/1
    allocate_registers %3 local
    .name: 1 o
    .name: 2 key
    move %o local %0 parameters
    frame ^[(copy %0 arguments %o local) (move %1 arguments (atom %key local 'bump') local)]
    call void invoke/2
    frame ^[(copy %0 arguments %o local) (move %1 arguments (atom %key local 'bump') local)]
    call void invoke/2
    return
.end
.function: main/0
    allocate_registers %7 local
    .name: 1 tmp
    .name: 2 o
    .name: 3 ref
    .name: 4 m
    .name: 5 key
    .name: 6 t
    frame ^[(move %0 arguments (integer %tmp local 0) local)]
    call %o local make/1
    frame ^[(move %0 arguments (ptr %ref local %o local) local)]
    call void twice/1
    structat %m local %o local (atom %key local 'show') local
    frame %0
    call %t local *m local
    print %t local
    izero %0 local
    return
.end
