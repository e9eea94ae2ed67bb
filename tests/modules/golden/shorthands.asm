; Names, `iota`, brackets, nested blocks, jumps and the order of bodies. Never run.

.info: title "two\tcolumns"
.info: author "nobody"
.info: title "ignored"
.signature: outside/1
.signature: another::outside/0
.bsignature: outside_block

.closure: first_written/0
    print %1 local
    return
.end

.function: [[no_sa]] pair/2
    allocate_registers %3 local
    .iota: 2
    move (.name: %iota second) local %1 parameters
    print *(ptr %1 local %second local) local
    return
.end

.function: main/2
    allocate_registers %6 local
    .name: iota total
    .name: %iota step
    integer %total default
    integer %step local iota

    .mark: again
    sub %total %step
    if %total again
    if (not %3 local %total local) local -2 forwards
    jump 2
    .mark: forwards
    frame ^[(copy %iota arguments %total local) (move %iota arguments (izero %4 local) local)]
    call default pair/2

    try
    catch "Integer" .block: handler
        draw %iota
        leave
    .end
    enter .block: guarded
        throw %total
        leave
    .end
    receive void
    izero %0 local
    return
.end

.block: last_written
    leave
.end
