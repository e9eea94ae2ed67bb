; The closure body reads two slots, but its creator fills only the first.

.closure: greet/0
    .name: 1 who
    .name: 2 ending
    .name: 3 missing
    .name: 4 line
    textconcat %line local %who local %ending local ; error[empty-register]
    print %line local
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 who
    .name: 2 greeter
    text %who local "Good morning, Ada"
    closure %greeter local greet/0
    capturemove %greeter local %1 %who local
    frame %0
    call void %greeter local
    izero %0 local
    return
.end
