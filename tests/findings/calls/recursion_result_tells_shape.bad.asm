; The field is read where a recursive call has said that the node is empty.
.function: build/1
    allocate_registers %4 local
    move %1 local %0 parameters
    struct %0 local
    if %1 local +1 e
    idec %1 local
    frame ^[(copy %0 arguments %1 local)]
    call %2 local build/1
    structinsert %0 local (atom %3 local 'next') local %2 local
    structinsert %0 local (atom %3 local 'v') local %1 local
    .mark: e
    return
.end

; Says whether the list is not empty, and prints the next node's value if there is one.
.function: walk/1
    allocate_registers %7 local
    move %1 local %0 parameters
    vlen %0 local (structkeys %2 local *1 local) local
    if %0 local +1 e
    structat %4 local *1 local (atom %3 local 'next') local
    frame ^[(copy %0 arguments %4 local)]
    call %5 local walk/1
    if %5 local e +1
    structat %6 local *4 local (atom %3 local 'v') local ; error[missing-field]
    print *6 local
    .mark: e
    return
.end

.function: main/1
    allocate_registers %4 local
    vlen %1 local %0 parameters
    iinc %1 local
    frame ^[(move %0 arguments %1 local)]
    call %2 local build/1
    frame ^[(move %0 arguments (ptr %3 local %2 local) local)]
    call void walk/1
    izero %0 local
    return
.end
