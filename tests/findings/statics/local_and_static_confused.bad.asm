; A value is stored in static register 1 and read from local register 1.

.function: main/0
    allocate_registers %3 local
    .name: 1 slot
    .name: 2 size
    integer %slot static 7
    vector %slot global
    iinc %slot static
    vlen %size local %slot global
    print %size local
    textlength %size local %slot local ; error[empty-register]
    print %size local
    print %slot static
    izero %0 local
    return
.end
