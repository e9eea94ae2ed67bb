; A closure reaches its call through a vector of different closures.
.closure: count/0
    iinc %1 local ; error[type-mismatch]
    return
.end

.closure: idle/0
    return
.end

.function: main/1
    allocate_registers %4 local
    vector %1 local
    vpush %1 local (closure %2 local idle/0) local
    closure %2 local count/0
    text %3 local "one"
    capturemove %2 local %1 %3 local
    vpush %1 local %2 local
    vpop %2 local %1 local void
    frame %0
    call void %2 local
    izero %0 local
    return
.end
