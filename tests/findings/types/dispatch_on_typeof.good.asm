; viua: allow-file(unused-register)
.import: [[dynamic]] std::typesystem
.signature: std::typesystem::typeof/1
.function: show/1
    allocate_registers %6 local
    move %1 local %0 parameters
    ptr %5 local %1 local
    frame ^[(copy %0 arguments %5 local)]
    call %2 local std::typesystem::typeof/1
    string %3 local "Integer"
    streq %4 local %2 local %3 local
    if %4 local +1 s
    iinc %1 local ; warning[type-mismatch]
    .mark: s
    print %1 local
    return
.end
.function: main/0
    allocate_registers %11 local
    frame ^[(copy %0 arguments (integer %10 local 1) local)]
    call void show/1
    text %1 local "x"
    frame ^[(copy %0 arguments %1 local)]
    call void show/1
    izero %0 local
    return
.end
