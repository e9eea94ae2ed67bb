; A loop sends the same register on every pass, but the first send empties it.

.function: main/0
    allocate_registers %6 local
    .name: 1 me
    .name: 2 ping
    .name: 3 outgoing
    .name: 4 remaining
    .name: 5 incoming
    self %me local
    atom %ping local 'ping'
    integer %remaining local 2
    copy %outgoing local %ping local
    .mark: again
    send %me local %outgoing local ; error[empty-register]
    receive %incoming local infinity
    print %incoming local
    idec %remaining local
    if %remaining local again done
    .mark: done
    izero %0 local
    return
.end
