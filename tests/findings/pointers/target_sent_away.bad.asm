; Sending a value expires pointers to it, even when the process sends it to itself.

.function: main/0
    allocate_registers %5 local
    .name: 1 me
    .name: 2 total
    .name: 3 view
    .name: 4 parcel
    self %me local
    integer %total local 64
    ptr %view local %total local
    move %parcel local %total local
    send %me local %parcel local ; warning[kernel-bug]
    receive %parcel local 1s
    print %parcel local
    print *view local ; error[expired-pointer]
    izero %0 local
    return
.end
