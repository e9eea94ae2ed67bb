; Both arms of a branch pin a message as a text, and after the join it is used as a number.

.function: main/0
    allocate_registers %5 local
    .name: %iota me
    .name: %iota name
    .name: %iota brief
    .name: %iota size
    self %me local
    text %name local "Ursula"
    send %me local %name local
    receive %name local 1s
    integer %brief local 1
    if %brief local +1 full
    textcommonsuffix %size local %name local %name local
    jump report
    .mark: full
    textlength %size local %name local
    .mark: report
    mul %size local %size local %name local ; error[type-mismatch]
    print %size local
    izero %0 local
    return
.end
