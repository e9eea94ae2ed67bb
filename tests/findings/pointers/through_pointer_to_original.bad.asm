; A message is pinned as a vector through a pointer and then used directly as a text.

.function: main/0
    allocate_registers %6 local
    .name: 1 me
    .name: 2 batch
    .name: 3 view
    .name: 4 item
    .name: 5 size
    self %me local
    vector %batch local
    send %me local %batch local
    receive %batch local 1s
    ptr %view local %batch local
    text %item local "parcel"
    vpush *view local %item local
    textlength %size local %batch local ; error[type-mismatch]
    print %size local
    izero %0 local
    return
.end
