; Linked with library.module, which follows the entry function.

.signature: countdown/1

.function: main/0
    allocate_registers %2 local
    frame ^[(move %0 arguments (integer %1 local 3) local)]
    print (call %1 local countdown/1) local
    izero %0 local
    return
.end
