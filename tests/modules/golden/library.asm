; A library, whose file also lists its jumps.

.block: countdown::loop
    idec %0 local
    if %0 local -1
    leave
.end

.function: countdown/1
    allocate_registers %1 local
    move %0 local %0 parameters
    if %0 local +1 done
    try
    enter countdown::loop
    jump done
    nop
    .mark: done
    return
.end
