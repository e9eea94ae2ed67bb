; The first element beats the starting value, so a winner is always stored.
.function: main/0
    allocate_registers %7 local
    .name: 1 v
    .name: 2 tmp
    .name: 3 best
    .name: 4 x
    .name: 5 t
    .name: 6 winner
    vector %v local
    vpush %v local (integer %tmp local 4) local
    vpush %v local (integer %tmp local 7) local
    integer %best local -1
    .mark: next
    vpop %x local %v local void
    gt %t local %x local %best local
    if %t local +1 on
    copy %best local %x local
    text %winner local %x local
    .mark: on
    if %v local next
    print %winner local
    izero %0 local
    return
.end
