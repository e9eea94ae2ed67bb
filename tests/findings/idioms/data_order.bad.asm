; A server makes its counter on 'init', which its only client sends too late.
.function: server/0
    allocate_registers %5 local
    .name: 1 m
    .name: 2 t
    .name: 3 key
    .name: 4 count
    .mark: next
    receive %m local infinity
    atomeq %t local %m local (atom %key local 'init') local
    if %t local init
    atomeq %t local %m local (atom %key local 'tick') local
    if %t local +1 stop
    iinc %count local ; error[empty-register]
    jump next
    .mark: init
    izero %count local
    jump next
    .mark: stop
    return
.end
.function: main/0
    allocate_registers %3 local
    .name: 1 s
    .name: 2 key
    frame %0
    process %s local server/0
    send %s local (atom %key local 'tick') local
    send %s local (atom %key local 'init') local
    send %s local (atom %key local 'stop') local
    join void %s local infinity
    izero %0 local
    return
.end
