; The stack holds only integers in the first round, but texts too in later ones.

.function: main/1
    allocate_registers %5 local
    vlen %1 local %0 parameters
    vector %2 local
    vpush %2 local (copy %3 local %1 local) local

    .mark: round
    vpop %3 local %2 local
    if %3 local +1 +2
    nop
    ; A text is false, and these integers are true.
    if %3 local next +1
    print (textlength %4 local %3 local) local
    .mark: next
    vpush %2 local (text %4 local "word") local
    if %3 local round +1

    izero %0 local
    return
.end
