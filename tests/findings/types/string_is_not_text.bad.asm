; A byte string is compared with texteq, which accepts only text.

.function: main/0
    allocate_registers %4 local
    .name: 1 typed
    .name: 2 expected
    .name: 3 same
    string %typed local "yes"
    text %expected local "yes"
    texteq %same local %expected local %typed local ; error[type-mismatch]
    print %same local
    izero %0 local
    return
.end
