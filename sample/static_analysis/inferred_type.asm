; Nothing says what the parameter is, but no value is both an integer and a text.

.function: describe/1
    allocate_registers %2 local
    .name: iota value

    move %value local %0 parameters
    iinc %value local
    textlength %0 local %value local ; error[type-mismatch]
    return
.end
