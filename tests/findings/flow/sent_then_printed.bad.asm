; A message is printed from its register after it has been sent away.

.function: main/0
    allocate_registers %3 local
    .name: 1 me
    .name: 2 note
    self %me local
    text %note local "ping"
    send %me local %note local
    print %note local ; error[empty-register]
    integer %note local 2
    send %me local %note local
    receive %note local 1s
    print %note local
    izero %0 local
    return
.end
