.function: count_down/2
    allocate_registers %3 local
    move %1 local %0 parameters
    move %2 local %1 parameters
    if %2 local +1 done
    idec %2 local
    frame ^[(copy %0 arguments %1 local) (move %1 arguments %2 local)]
    call void count_down/2
    .mark: done
    iinc %1 local
    print %1 local
    return
.end

.function: main/0
    allocate_registers %3 local
    text %1 local "one"
    integer %2 local 3
    frame ^[(move %0 arguments %1 local) (move %1 arguments %2 local)]
    call void count_down/2 ; error[type-mismatch]
    izero %0 local
    return
.end
