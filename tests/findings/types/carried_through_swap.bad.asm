; A text travels through copy, swap and move and ends up being decremented.

.function: main/0
    allocate_registers %5 local
    .name: 1 stock
    .name: 2 title
    .name: 3 backup
    .name: 4 slot
    integer %stock local 9
    text %title local "lamp"
    copy %backup local %title local
    swap %stock local %backup local
    move %slot local %stock local
    idec %slot local ; error[type-mismatch]
    print %slot local
    textlength %slot local %title local
    print %slot local
    izero %0 local
    return
.end
