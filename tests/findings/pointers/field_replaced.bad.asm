; A pointer from structat expires when the same key is inserted again.

.function: main/0
    allocate_registers %5 local
    .name: 1 account
    .name: 2 key
    .name: 3 amount
    .name: 4 view
    struct %account local
    atom %key local 'balance'
    integer %amount local 120
    structinsert %account local %key local %amount local
    structat %view local %account local %key local
    integer %amount local 75
    structinsert %account local %key local %amount local
    print *view local ; error[expired-pointer]
    print %account local
    izero %0 local
    return
.end
