; A helper tests the tag of a list's first element through a pointer, and takes it if it fits.
.function: take_number/1
    allocate_registers %4 local
    move %1 local %0 parameters
    vector %0 local
    vat %2 local *1 local (izero %3 local) local
    structat %2 local *2 local (atom %3 local 'kind') local
    if (atomeq %2 local *2 local (atom %3 local 'number') local) local +1 done
    vpush %0 local (vpop %2 local *1 local (izero %3 local) local) local
    .mark: done
    return
.end

.function: token/1
    allocate_registers %3 local
    struct %0 local
    move %1 local %0 parameters
    structinsert %0 local (atom %2 local 'kind') local %1 local
    return
.end

.function: main/1
    allocate_registers %5 local
    vlen %1 local %0 parameters
    vector %2 local
    .mark: fill
    frame ^[(move %0 arguments (atom %3 local 'number') local)]
    call %3 local token/1
    structinsert %3 local (atom %4 local 'value') local (copy %0 local %1 local) local
    vinsert %2 local %3 local void
    frame ^[(move %0 arguments (atom %3 local 'plus') local)]
    vinsert %2 local (call %3 local token/1) local void
    frame ^[(move %0 arguments (atom %3 local 'end') local)]
    vinsert %2 local (call %3 local token/1) local void
    frame ^[(move %0 arguments (atom %3 local 'comma') local)]
    vinsert %2 local (call %3 local token/1) local void
    if (idec %1 local) local fill

    .mark: next
    frame ^[(move %0 arguments (ptr %3 local %2 local) local)]
    if (call %3 local take_number/1) local +1 skip
    print (structremove %3 local (vpop %3 local %3 local void) local (atom %4 local 'value') local) local
    jump more
    .mark: skip
    vpop void %2 local (izero %3 local) local
    .mark: more
    if %2 local next
    izero %0 local
    return
.end
