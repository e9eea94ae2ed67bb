; The factorial twice: by recursion, and by a tail call that needs no stack.

.function: factorial/1
    allocate_registers %3 local
    .name: 0 result
    .name: iota n
    .name: iota smaller

    move %n local %0 parameters
    if %n local recurse
    integer %result local 1
    return

    .mark: recurse
    idec (copy %smaller local %n local) local
    frame ^[(move %0 arguments %smaller local)]
    call %result local factorial/1
    mul %result local %result local %n local
    return
.end

; Multiplies `product` by the factorial of `n`.
.function: factorial_times/2
    allocate_registers %2 local
    .name: 0 product
    .name: iota n

    move %n local %0 parameters
    move %product local %1 parameters
    if %n local continue
    return

    .mark: continue
    mul %product local %product local %n local
    idec %n local
    frame ^[(move %iota arguments %n local) (move %iota arguments %product local)]
    tailcall factorial_times/2
.end

.function: main/0
    allocate_registers %3 local
    .name: iota n
    .name: iota value

    integer %n local 15
    frame ^[(copy %0 arguments %n local)]
    print (call %value local factorial/1) local

    frame ^[(move %iota arguments %n local) (move %iota arguments (integer %value local 1) local)]
    print (call %value local factorial_times/2) local

    izero %0 local
    return
.end
