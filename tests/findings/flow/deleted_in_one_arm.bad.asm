; One arm of a branch deletes a value that is printed after the join.

.function: main/0
    allocate_registers %4 local
    .name: 1 coupon
    .name: 2 expired
    .name: 3 notice
    text %coupon local "SPRING10"
    integer %expired local 1
    if %expired local discard redeem
    .mark: discard
    delete %coupon local
    text %notice local "coupon discarded"
    print %notice local
    .mark: redeem
    print %coupon local ; error[empty-register]
    izero %0 local
    return
.end
