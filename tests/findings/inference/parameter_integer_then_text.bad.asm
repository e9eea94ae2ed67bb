; A parameter is incremented as an integer and then measured as a text.

.function: digits_of_next/1
    allocate_registers %2 local
    .name: 1 number
    move %number local %0 parameters
    iinc %number local
    textlength %0 local %number local ; error[type-mismatch]
    return
.end

.function: main/0
    allocate_registers %2 local
    .name: 1 year
    integer %year local 999
    frame %1
    move %0 arguments %year local
    call %year local digits_of_next/1
    print %year local
    izero %0 local
    return
.end
