; A value is read from its register after vpush has moved it into a vector.

.function: main/0
    allocate_registers %3 local
    .name: 1 readings
    .name: 2 sample
    vector %readings local
    integer %sample local 17
    vpush %readings local %sample local
    iinc %sample local ; error[empty-register]
    vpush %readings local %sample local
    print %readings local
    izero %0 local
    return
.end
