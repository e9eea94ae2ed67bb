; With one register empty, this `swap` is a `move` in disguise.

.function: main/0
    allocate_registers %3 local
    .name: iota old
    .name: iota new

    integer %old local 3
    swap %new local %old local ; warning[empty-swap]
    print %new local

    izero %0 local
    return
.end
