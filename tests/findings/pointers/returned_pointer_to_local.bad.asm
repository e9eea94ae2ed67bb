; A function returns a pointer to its own local, which dies with the frame.

.function: first_of/1
    allocate_registers %3 local
    .name: %iota names
    .name: %iota index
    move %names local %0 parameters
    izero %index local
    vat %0 local %names local %index local
    return
.end

.function: main/0
    allocate_registers %4 local
    .name: %iota names
    .name: %iota name
    .name: %iota view
    vector %names local
    text %name local "Irena"
    vpush %names local %name local
    frame %1
    copy %0 arguments %names local
    call %view local first_of/1
    print *view local ; error[expired-pointer]
    izero %0 local
    return
.end
