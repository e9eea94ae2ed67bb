; A struct is asked for a field under a key that was never inserted.

.function: main/0
    allocate_registers %6 local
    .name: 1 theme
    .name: 2 view
    .name: 3 key
    .name: 4 wanted
    .name: 5 shade
    struct %theme local
    ptr %view local %theme local
    atom %key local 'colour'
    text %shade local "teal"
    structinsert *view local %key local %shade local
    atom %wanted local 'color'
    structat %shade local %theme local %wanted local ; error[missing-field]
    print *shade local
    izero %0 local
    return
.end
