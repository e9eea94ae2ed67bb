; A deferred call runs whatever type of value is thrown.

.function: show/1
    allocate_registers %2 local
    move %1 local %0 parameters
    print *1 local ; error[expired-pointer]
    return
.end

.function: fail/1
    allocate_registers %3 local
    integer %1 local 1
    frame ^[(move %0 arguments (ptr %2 local %1 local) local)]
    defer show/1
    delete %1 local
    throw (move %2 local %0 parameters) local
    return
.end

.function: main/1
    allocate_registers %1 local
    frame ^[(move %0 arguments %0 parameters)]
    call %0 local fail/1
    return
.end
