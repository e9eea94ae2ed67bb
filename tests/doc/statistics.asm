; Not about any function, because a blank line follows.

; The mean of some numbers, rounded towards zero.
;
;     frame ^[(move %0 arguments %numbers local)]
; viua: allow-function(unused-register)
.function: mean/1
    allocate_registers %6 local
    .name: iota numbers
    .name: iota count
    .name: iota sum
    .name: iota item
    move %numbers local %0 parameters
    vlen %count local %numbers local
    izero %sum local
    .mark: again
    if %numbers local +1 done
    vpop %item local %numbers local
    add %sum local %sum local %item local
    jump again
    .mark: done
    div %0 local %sum local %count local
    return
.end

-- Prints a mean, or says that there is none.
.function: report/1
    allocate_registers %3 local
    move %1 local %0 parameters
    try
    catch "Zero_division" .block: no_numbers
        draw void
        print (text %2 local "no numbers") local
        leave
    .end
    enter .block: compute
        frame ^[(move %0 arguments %1 local)]
        print (call %2 local mean/1) local
        leave
    .end
    return
.end ; not about `main`
.function: main/0
    allocate_registers %3 local
    vector %1 local
    vpush %1 local (integer %2 local 4) local
    vpush %1 local (float %2 local 8.5) local
    frame ^[(move %0 arguments %1 local)]
    call void report/1
    izero %0 local
    return
.end
