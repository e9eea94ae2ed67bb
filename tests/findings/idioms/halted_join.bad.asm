; A worker halts on one path, so `join` leaves its target empty.
.function: w/1
    allocate_registers %2 local
    .name: 1 n
    move %n local %0 parameters
    izero %0 local
    if %n local +1 ok
    delete %0 local
    halt
    .mark: ok
    return
.end
.function: main/1
    allocate_registers %5 local
    .name: 1 args
    .name: 2 n
    .name: 3 w
    .name: 4 p
    move %args local %0 parameters
    vlen %n local %args local
    frame ^[(copy %0 arguments %n local)]
    process %w local w/1
    join %p local %w local infinity
    print %p local ; error[empty-register]
    izero %0 local
    return
.end
