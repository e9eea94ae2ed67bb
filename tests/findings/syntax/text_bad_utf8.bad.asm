; Right: an error at the byte that is not UTF-8.
.function: main/0
    allocate_registers %2 local
    text %1 local "aÿb" ; error[invalid-encoding]
    print %1 local
    izero %0 local
    return
.end
