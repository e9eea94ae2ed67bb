; The value is taken out of an exception twice, and the second time there is none left.

.function: main/0
    allocate_registers %4 local
    .name: 1 tag
    .name: 2 detail
    .name: 3 problem
    atom %tag local 'Bad_row'
    integer %detail local 17
    exception %problem local %tag local %detail local
    exception_value %detail local %problem local
    print %detail local
    exception_tag %tag local %problem local
    print %tag local
    exception_value %detail local %problem local ; error[missing-field]
    print %detail local
    izero %0 local
    return
.end
