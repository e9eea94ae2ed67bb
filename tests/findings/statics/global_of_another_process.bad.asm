; A spawned process reads a global register that only main wrote, but each process has its own.

.function: worker/0
    allocate_registers %1 local
    .name: 1 setting
    iinc %setting global ; error[empty-register]
    copy %0 local %setting global
    return
.end

.function: main/0
    allocate_registers %4 local ; warning[unused-register]
    .name: 2 child
    .name: 3 result
    .name: 1 setting
    integer %setting global 2
    frame %0
    process %child local worker/0
    join %result local %child local infinity
    print %setting global
    print %result local
    izero %0 local
    return
.end
