; One closure body is instantiated twice, and the second instance doubles an atom.

.closure: twice/0
    .name: 1 seed
    add %0 local %seed local %seed local ; error[type-mismatch]
    return
.end

.function: main/0
    allocate_registers %5 local
    .name: 1 seed
    .name: 2 first
    .name: 3 second
    .name: 4 result
    integer %seed local 8
    closure %first local twice/0
    capturemove %first local %1 %seed local
    atom %seed local 'half'
    closure %second local twice/0
    capturemove %second local %1 %seed local
    frame %0
    call %result local %first local
    print %result local
    frame %0
    call %result local %second local
    print %result local
    izero %0 local
    return
.end
