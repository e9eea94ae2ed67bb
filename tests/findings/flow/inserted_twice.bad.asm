; A field value is copied from its register after structinsert has consumed it.

.function: main/0
    allocate_registers %6 local
    .name: 1 home
    .name: 2 office
    .name: 3 key
    .name: 4 city
    .name: 5 spare
    struct %home local
    struct %office local
    atom %key local 'city'
    text %city local "Gdynia"
    structinsert %home local %key local %city local
    copy %spare local %city local ; error[empty-register]
    structinsert %office local %key local %spare local
    print %home local
    print %office local
    izero %0 local
    return
.end
