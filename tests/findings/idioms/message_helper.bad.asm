; A server loop answers whoever a request names; it reads a field that no request has.
.function: server/0
    allocate_registers %8 local
    .name: 1 store
    .name: 2 r
    .name: 3 k
    .name: 4 key
    .name: 5 t
    .name: 6 x
    .name: 7 c
    struct %store local
    .mark: serve
    receive %r local infinity
    structremove %k local %r local (atom %key local 'knid') local ; error[missing-field]
    atomeq %t local %k local (atom %key local 'stop') local
    if %t local done
    structremove %x local %r local (atom %key local 'value') local
    structremove %c local %r local (atom %key local 'from') local
    send %c local %x local
    jump serve
    .mark: done
    print %store local
    return
.end
.function: request/1
    allocate_registers %3 local
    .name: 1 k
    .name: 2 key
    move %k local %0 parameters
    struct %0 local
    structinsert %0 local (atom %key local 'kind') local %k local
    return
.end
.function: tell/2
    allocate_registers %5 local
    .name: 1 s
    .name: 2 m
    .name: 3 me
    .name: 4 key
    move %s local %0 parameters
    move %m local %1 parameters
    self %me local
    structinsert %m local (atom %key local 'from') local %me local
    send %s local %m local
    return
.end
.function: echo/2
    allocate_registers %5 local
    .name: 1 s
    .name: 2 x
    .name: 3 key
    .name: 4 m
    move %s local %0 parameters
    move %x local %1 parameters
    frame ^[(move %0 arguments (atom %key local 'echo') local)]
    call %m local request/1
    structinsert %m local (atom %key local 'value') local %x local
    frame ^[(move %0 arguments %s local) (move %1 arguments %m local)]
    tailcall tell/2
.end
.function: main/0
    allocate_registers %6 local
    .name: 1 s
    .name: 2 tmp
    .name: 3 key
    .name: 4 m
    .name: 5 x
    frame %0
    process %s local server/0
    frame ^[(copy %0 arguments %s local) (move %1 arguments (integer %tmp local 1) local)]
    call void echo/2
    frame ^[(move %0 arguments (atom %key local 'stop') local)]
    call %m local request/1
    send %s local %m local
    join void %s local infinity
    receive %x local infinity
    print %x local
    izero %0 local
    return
.end
