; A relative jump is one instruction too long and skips the setting of the rate.

.function: main/0
    allocate_registers %4 local
    .name: %iota price
    .name: %iota member
    .name: %iota rate
    integer %price local 40
    integer %member local 1
    if %member local +1 guest
    jump +5
    .mark: guest
    delete %price local
    integer %price local 50
    print %price local
    integer %rate local 3
    mul %price local %price local %rate local ; error[empty-register]
    print %price local
    izero %0 local
    return
.end
