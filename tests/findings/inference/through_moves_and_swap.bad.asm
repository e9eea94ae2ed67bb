; A message is pinned as an atom, travels through a move and a swap, and is used as a string.

.function: main/0
    allocate_registers %6 local
    .name: %iota me
    .name: %iota tag
    .name: %iota body
    .name: %iota held
    .name: %iota result
    self %me local
    atom %tag local 'quantity'
    send %me local %tag local
    string %body local "12"
    send %me local %body local
    receive %tag local 1s
    receive %body local 1s
    atomeq %result local %tag local %tag local
    print %result local
    move %held local %tag local
    swap %held local %body local
    stoi %result local %body local ; error[type-mismatch]
    print %result local
    print %held local
    izero %0 local
    return
.end
