; The only sender adds before it shows.
.function: shelf/1
    allocate_registers %6 local
    move %1 local %0 parameters
    receive %2 local infinity
    if (atomeq %4 local %2 local (atom %3 local 'stop') local) local stop +1
    if (atomeq %4 local %2 local (atom %3 local 'show') local) local show +1
    vpush %1 local (text %5 local "a book") local
    jump again
    .mark: show
    print *(vat %5 local %1 local (izero %3 local) local) local
    .mark: again
    frame ^[(move %0 arguments %1 local)]
    tailcall shelf/1
    .mark: stop
    return
.end
.function: start/0
    allocate_registers %2 local
    frame ^[(move %0 arguments (vector %1 local) local)]
    tailcall shelf/1
.end
.function: main/0
    allocate_registers %3 local
    frame %0
    process %1 local start/0
    send %1 local (atom %2 local 'add') local
    send %1 local (atom %2 local 'show') local
    send %1 local (atom %2 local 'stop') local
    join void %1 local infinity
    izero %0 local
    return
.end
