; Neither function of the table takes a text.

.function: inc/1
    allocate_registers %2 local
    .name: 1 x
    move %x local %0 parameters
    iinc %x local
    move %0 local %x local
    return
.end

.function: dec/1
    allocate_registers %2 local
    .name: 1 x
    move %x local %0 parameters
    idec %x local
    move %0 local %x local
    return
.end

.function: main/0
    allocate_registers %8 local
    .name: 1 t
    .name: 2 f
    .name: 3 i
    .name: 4 scale
    .name: 5 p
    .name: 6 x
    .name: 7 r
    vector %t local
    function %f local inc/1
    vpush %t local %f local
    function %f local dec/1
    vpush %t local %f local
    ; A number that the analyser cannot know.
    self %i local
    text %i local %i local
    textlength %i local %i local
    div %i local %i local %i local
    integer %scale local 1
    mul %i local %i local %scale local
    vat %p local %t local %i local
    text %x local "a"
    frame %1
    move %0 arguments %x local
    call %r local *p local ; error[type-mismatch]
    print %r local
    izero %0 local
    return
.end
