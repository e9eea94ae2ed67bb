; An element is popped from a vector that has just been created empty.

.function: main/0
    allocate_registers %4 local
    .name: 1 shelf
    .name: 2 view
    .name: 3 item
    vector %shelf local
    ptr %view local %shelf local
    vpop %item local %shelf local void ; error[index-out-of-range]
    print %item local
    izero %0 local
    return
.end
