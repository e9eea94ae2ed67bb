; A helper calls the closure it is given with an integer, but that closure expects text.

.closure: add_unit/1
    .name: 1 unit
    .name: 2 reading
    move %reading local %0 parameters
    textconcat %0 local %reading local %unit local
    return
.end

.function: report/1
    allocate_registers %4 local
    .name: 1 formatter
    .name: 2 reading
    .name: 3 line
    move %formatter local %0 parameters
    integer %reading local 21
    frame %1
    move %0 arguments %reading local
    call %line local %formatter local ; error[type-mismatch]
    print %line local
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 unit
    .name: 2 formatter
    text %unit local " degrees"
    closure %formatter local add_unit/1
    capturemove %formatter local %1 %unit local
    frame %1
    move %0 arguments %formatter local
    call void report/1
    izero %0 local
    return
.end
