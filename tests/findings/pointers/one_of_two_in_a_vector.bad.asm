; Each pointer of a short vector keeps its own target.

.function: main/0
    allocate_registers %6 local
    integer %1 local 1
    integer %2 local 2
    ptr %3 local %1 local
    ptr %4 local %2 local
    vector %3 local %3 local %2
    delete %1 local

    print *(vpop %5 local %3 local) local
    print *(vpop %5 local %3 local) local ; error[expired-pointer]

    izero %0 local
    return
.end
