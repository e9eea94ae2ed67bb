; A helper shifts its parameter, and the caller passes a plain integer.

.function: halve/1
    allocate_registers %3 local
    .name: 1 word
    .name: 2 one
    move %word local %0 parameters
    integer %one local 1
    shr void %word local %one local
    integer_of_bits %0 local %word local
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 amount
    .name: 2 half
    integer %amount local 96
    frame %1
    move %0 arguments %amount local
    call %half local halve/1 ; error[type-mismatch]
    print %half local
    izero %0 local
    return
.end
