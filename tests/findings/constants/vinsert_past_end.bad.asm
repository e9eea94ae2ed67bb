; A value is inserted at index 2 of a vector that has one element.

.function: main/0
    allocate_registers %4 local
    .name: 1 route
    .name: 2 stop
    .name: 3 index
    vector %route local
    atom %stop local 'depot'
    vpush %route local %stop local
    atom %stop local 'market'
    integer %index local 2
    vinsert %route local %stop local %index local ; error[index-out-of-range]
    print %route local
    izero %0 local
    return
.end
