; A text is measured through the register it has just been moved out of.

.function: main/0
    allocate_registers %4 local
    .name: %iota draft
    .name: %iota report
    .name: %iota size
    text %draft local "quarterly report"
    move %report local %draft local
    textlength %size local %draft local ; error[empty-register]
    print %report local
    print %size local
    izero %0 local
    return
.end
