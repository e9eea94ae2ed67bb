; A text and an index are passed in the wrong order.

.function: letter_at/2
    allocate_registers %3 local
    .name: 1 word
    .name: 2 index
    move %word local %0 parameters
    move %index local %1 parameters
    textat %0 local %word local %index local
    return
.end

.function: main/0
    allocate_registers %4 local
    .name: 1 city
    .name: 2 position
    .name: 3 letter
    text %city local "Sopot"
    integer %position local 2
    frame %2
    move %0 arguments %position local
    move %1 arguments %city local
    call %letter local letter_at/2 ; error[type-mismatch]
    print %letter local
    izero %0 local
    return
.end
