; One path gives no result, though one is declared.

; viua: spec (integer) -> integer
.function: half/1
    allocate_registers %2 local
    move %1 local %0 parameters
    if %1 local +1 done
    div %0 local %1 local (integer %0 local 2) local
    .mark: done
    delete %1 local
    return ; error[missing-result]
.end
