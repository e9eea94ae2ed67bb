; Nothing catches this, so the program ends with a stack trace and exit status 1.

.function: main/0
    allocate_registers %2 local
    .name: iota reason

    text %reason local "not implemented"
    throw %reason local ; warning[uncaught-throw]
    return
.end
