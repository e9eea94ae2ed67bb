; The correction of result_on_one_path.bad.asm.

; viua: spec (integer) -> integer or nothing
.function: half/1
    allocate_registers %2 local
    move %1 local %0 parameters
    if %1 local +1 done
    div %0 local %1 local (integer %0 local 2) local
    .mark: done
    delete %1 local
    return
.end
