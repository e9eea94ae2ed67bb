; A spawned process fills its own global register with a type different from main's.

.function: worker/0
    allocate_registers %1 local
    .name: 1 setting
    integer %setting global 2
    iinc %setting global
    copy %0 local %setting global
    return
.end

.function: main/0
    allocate_registers %4 local ; warning[unused-register]
    .name: 2 child
    .name: 3 result
    .name: 1 setting
    text %setting global "retries"
    frame %0
    process %child local worker/0
    join %result local %child local infinity
    print %setting global
    print %result local
    izero %0 local
    return
.end
