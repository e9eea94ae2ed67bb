; The correction of unlisted_throw.bad.asm.

; viua: spec (vector of integer) -> integer throws 'Empty', 'Full'
.function: first/1
    allocate_registers %3 local
    move %1 local %0 parameters
    if %1 local filled
    throw (exception %1 local (atom %2 local 'Empty') local void) local
    .mark: filled
    vpop %0 local %1 local void
    return
.end
