; The first greeting is replaced before anything reads it.

.function: main/0
    allocate_registers %2 local
    .name: iota greeting

    text %greeting local "hello" ; warning[unused-value]
    text %greeting local "goodbye"
    print %greeting local

    izero %0 local
    return
.end
