; The correction of standard_library.bad.asm.

.import: [[dynamic]] std::random

.function: main/0
    allocate_registers %2 local
    frame ^[(move %0 arguments (izero %1 local) local) (move %1 arguments (integer %1 local 6) local)]
    call %1 local std::random::randint/2
    print %1 local
    izero %0 local
    return
.end
