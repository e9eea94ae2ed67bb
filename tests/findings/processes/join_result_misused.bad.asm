; The results of two joins are mixed up, so text is used as a factor.

.function: fetch_name/0
    allocate_registers %1 local
    text %0 local "bolts"
    return
.end

.function: fetch_count/0
    allocate_registers %1 local
    integer %0 local 12
    return
.end

.function: main/0
    allocate_registers %4 local
    .name: 1 first
    .name: 2 second
    .name: 3 result
    frame %0
    process %first local fetch_name/0
    frame %0
    process %second local fetch_count/0
    join %result local %second local infinity
    print %result local
    join %result local %first local infinity
    mul %result local %result local %result local ; error[type-mismatch]
    print %result local
    izero %0 local
    return
.end
