; A block moves a value into a vector, and the function prints the emptied register afterwards.

.block: enqueue
    .name: 1 queue
    .name: 2 item
    vpush %queue local %item local
    print %queue local
    leave
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 queue
    .name: 2 item
    vector %queue local
    text %item local "parcel"
    try
    enter enqueue
    print %item local ; error[empty-register]
    izero %0 local
    return
.end
