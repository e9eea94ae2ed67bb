; The 2017 spelling: no `allocate_registers`, and a register is local unless it says otherwise.

.function: main/0
    print (strstore %1 "Hello, world!")
    izero %0 local
    return
.end
