; A function that needs an integer is called through a function value with a text.

.function: successor/1
    allocate_registers %1 local
    move %0 local %0 parameters
    iinc %0 local
    return
.end

.function: doubled/1
    allocate_registers %2 local
    .name: %iota word
    move %word local %0 parameters
    textconcat %0 local %word local %word local
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: %iota action
    .name: %iota item
    function %action local doubled/1
    text %item local "ha"
    frame %1
    move %0 arguments %item local
    call %item local %action local
    print %item local
    function %action local successor/1
    frame %1
    move %0 arguments %item local
    call %item local %action local ; error[type-mismatch]
    print %item local
    izero %0 local
    return
.end
