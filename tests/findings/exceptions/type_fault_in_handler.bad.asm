; A handler increments the exception it drew instead of the integer inside it.

.function: main/0
    allocate_registers %3 local
    .name: 1 code
    .name: 2 problem
    try
    catch "Integer" .block: next_code
        .name: 1 code
        .name: 2 problem
        draw %problem local
        iinc %problem local ; error[type-mismatch]
        print %problem local
        leave
    .end
    enter .block: fail
        .name: 1 code
        integer %code local 403
        throw %code local
        leave
    .end
    izero %0 local
    return
.end
