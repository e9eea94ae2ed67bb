; A closure that keeps a count between calls, run by a second process, in the 2017 spelling.

.closure: counter/0
    iinc %1
    copy %0 %1
    return
.end

; Calls a new counter `rounds` times, and gives its last value.
.function: count_to/1
    .name: %iota rounds
    .name: %iota counter
    .name: %iota start

    arg %rounds %0
    closure %counter counter/0
    capturemove %counter %1 (istore %start 100)

    .mark: again
    frame %0
    call %0 %counter
    if (idec %rounds) again
    return
.end

.function: main/0
    .name: %iota rounds
    .name: %iota child
    .name: %iota count

    frame ^[(pamv %0 (istore %rounds 5))]
    process %child count_to/1
    print (join %count %child)

    izero %0 local
    return
.end
