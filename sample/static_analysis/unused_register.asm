; Two registers would do. `viua check --fix` corrects the count.

.function: main/0
    allocate_registers %8 local ; warning[unused-register]

    print (text %1 local "hello") local

    izero %0 local
    return
.end
