; `double/1` is inferred to take a number, so the mistake is reported at the call.

.function: double/1
    allocate_registers %1 local
    move %0 local %0 parameters
    add %0 local %0 local %0 local
    return
.end

.function: main/0
    allocate_registers %2 local
    .name: iota value

    frame ^[(move %0 arguments (text %value local "21") local)]
    call %value local double/1 ; error[type-mismatch]
    print %value local

    izero %0 local
    return
.end
