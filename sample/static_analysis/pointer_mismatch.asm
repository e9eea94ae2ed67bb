; `vat` gives a pointer to the element, so the element itself is `*element`.

.function: main/0
    allocate_registers %3 local
    .name: iota numbers
    .name: iota element

    vector %numbers local
    vpush %numbers local (integer %element local 41) local
    vat %element local %numbers local (izero %element local) local
    iinc %element local ; error[pointer-mismatch]
    print %numbers local

    izero %0 local
    return
.end
