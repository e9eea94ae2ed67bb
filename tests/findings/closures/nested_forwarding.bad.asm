; An outer closure forwards the wrong slot, so the inner closure measures the length of an integer.

.closure: measure/0
    .name: 2 word
    textlength %0 local %word local ; error[type-mismatch]
    return
.end

.closure: make_measure/0
    .name: 1 word
    .name: 2 width
    .name: 3 inner
    print %width local
    closure %inner local measure/0
    capturecopy %inner local %2 %width local
    move %0 local %inner local
    return
.end

.function: main/0
    allocate_registers %6 local
    .name: 1 word
    .name: 2 width
    .name: 3 outer
    .name: 4 inner
    .name: 5 size
    text %word local "harbour"
    integer %width local 80
    closure %outer local make_measure/0
    capturemove %outer local %1 %word local
    capturemove %outer local %2 %width local
    frame %0
    call %inner local %outer local
    frame %0
    call %size local %inner local
    print %size local
    izero %0 local
    return
.end
