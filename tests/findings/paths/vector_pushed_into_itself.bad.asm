; A vector is moved into itself and then read.
.function: main/1
    allocate_registers %3 local
    vector %1 local
    izero %2 local
    vpush %1 local %1 local
    print %1 local ; error[empty-register]
    print %2 local
    izero %0 local
    return
.end
