; A live pointer is true, so the arm that skips the store is always taken.
.function: main/0
    allocate_registers %4 local
    .name: 1 n
    .name: 2 p
    .name: 3 x
    integer %n local 4
    ptr %p local %n local
    if %p local skip
    copy %x local *p local
    .mark: skip
    print %x local ; error[empty-register]
    izero %0 local
    return
.end
