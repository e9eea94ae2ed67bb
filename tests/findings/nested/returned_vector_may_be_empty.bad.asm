; One way out of the callee leaves the vector empty.

.function: find/1
    allocate_registers %4 local
    .name: 1 c
    .name: 2 r
    .name: 3 v
    move %c local %0 parameters
    vector %r local
    if %c local +1 else1
    integer %v local 5
    vpush %r local %v local
    .mark: else1
    move %0 local %r local
    return
.end

.function: main/1
    allocate_registers %5 local
    .name: 1 c
    .name: 2 scale
    .name: 3 r
    .name: 4 v
    ; The number of arguments, which is a free input.
    vlen %c local %0 parameters
    sub %c local %c local (integer %scale local 1) local
    frame %1
    copy %0 arguments %c local
    call %r local find/1
    vpop %v local %r local ; error[index-out-of-range]
    print %v local
    izero %0 local
    return
.end
