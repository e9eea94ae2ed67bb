; A register captured by reference is overwritten with text, which changes what the closure increments.

.closure: bump/0
    .name: 1 hits
    iinc %hits local ; error[type-mismatch]
    print %hits local
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 hits
    .name: 2 bumper
    izero %hits local
    closure %bumper local bump/0
    capture %bumper local %1 %hits local
    text %hits local "counting"
    print %hits local
    frame %0
    call void %bumper local
    izero %0 local
    return
.end
