; Each arm uses the value of its own kind of message.

.function: w/0
    allocate_registers %7 local
    .name: 1 m
    .name: 2 key
    .name: 3 t
    .name: 4 k
    .name: 5 c
    .name: 6 v
    .mark: top
    receive %m local infinity
    atom %key local 'tag'
    structremove %t local %m local %key local
    atom %k local 'add'
    atomeq %c local %t local %k local
    if %c local +1 else1
    atom %key local 'value'
    structremove %v local %m local %key local
    iinc %v local
    print %v local
    .mark: else1
    atom %k local 'say'
    atomeq %c local %t local %k local
    if %c local +1 else2
    atom %key local 'value'
    structremove %v local %m local %key local
    textlength %v local %v local
    print %v local
    .mark: else2
    atom %k local 'stop'
    atomeq %c local %t local %k local
    if %c local +1 top
    return
.end

.function: main/0
    allocate_registers %6 local
    .name: 1 p
    .name: 2 m
    .name: 3 t
    .name: 4 key
    .name: 5 v
    frame %0
    process %p local w/0
    struct %m local
    atom %t local 'add'
    atom %key local 'tag'
    structinsert %m local %key local %t local
    integer %v local 1
    atom %key local 'value'
    structinsert %m local %key local %v local
    send %p local %m local
    struct %m local
    atom %t local 'say'
    atom %key local 'tag'
    structinsert %m local %key local %t local
    text %v local "a"
    atom %key local 'value'
    structinsert %m local %key local %v local
    send %p local %m local
    struct %m local
    atom %t local 'stop'
    atom %key local 'tag'
    structinsert %m local %key local %t local
    send %p local %m local
    join void %p local infinity
    izero %0 local
    return
.end
