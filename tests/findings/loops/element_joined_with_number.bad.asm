; Every round pops a text, so one path brings `lt` no number.

.function: main/1
    allocate_registers %5 local
    vlen %1 local %0 parameters
    vector %2 local
    vpush %2 local (text %3 local "word") local

    .mark: round
    idec %1 local
    if %1 local +1 pop
    integer %3 local 46
    jump compare
    .mark: pop
    vpop %3 local %2 local
    .mark: compare
    lt %4 local %3 local %1 local ; error[type-mismatch]
    if %4 local round +1

    izero %0 local
    return
.end
