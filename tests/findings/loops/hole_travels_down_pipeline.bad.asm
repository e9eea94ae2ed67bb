; A pipeline is shifted without being refilled, so its output is empty in the fourth round.

.function: main/0
    allocate_registers %5 local
    .name: %iota intake
    .name: %iota middle
    .name: %iota outlet
    .name: %iota left
    integer %intake local 30
    integer %middle local 20
    integer %outlet local 10
    integer %left local 5
    .mark: again
    print %outlet local ; error[empty-register]
    move %outlet local %middle local
    move %middle local %intake local
    idec %left local
    if %left local again +1
    izero %0 local
    return
.end
