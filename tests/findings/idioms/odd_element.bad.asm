; A loop adds up every element of a vector, one of which is a string.
.function: main/0
    allocate_registers %5 local
    .name: 1 v
    .name: 2 tmp
    .name: 3 x
    .name: 4 sum
    vector %v local
    vpush %v local (integer %tmp local 7) local
    string %x local "3"
    vpush %v local %x local
    vpush %v local (integer %tmp local 1) local
    izero %sum local
    .mark: next
    vpop %x local %v local void
    add %sum local %sum local %x local ; error[type-mismatch]
    if %v local next
    print %sum local
    izero %0 local
    return
.end
