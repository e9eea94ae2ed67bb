; A helper tests the tag, and its caller uses the payload by the answer.
.function: is_number/1
    allocate_registers %4 local
    move %1 local %0 parameters
    structat %3 local *1 local (atom %2 local 'kind') local
    atomeq %0 local *3 local (atom %2 local 'number') local
    return
.end
.function: main/1
    allocate_registers %6 local
    move %1 local %0 parameters
    vlen %1 local %1 local
    idec %1 local
    struct %2 local
    if %1 local +1 named
    structinsert %2 local (atom %3 local 'kind') local (atom %4 local 'number') local
    structinsert %2 local (atom %3 local 'data') local (integer %4 local 3) local
    jump go
    .mark: named
    structinsert %2 local (atom %3 local 'kind') local (atom %4 local 'name') local
    structinsert %2 local (atom %3 local 'data') local (text %4 local "abc") local
    .mark: go
    frame ^[(move %0 arguments (ptr %5 local %2 local) local)]
    call %5 local is_number/1
    structremove %4 local %2 local (atom %3 local 'data') local
    if %5 local +1 textual
    print (iinc %4 local) local
    jump done
    .mark: textual
    print (textlength %4 local %4 local) local
    .mark: done
    izero %0 local
    return
.end
