; Right: an error at print, because io_write empties register 2.
.function: main/0
    allocate_registers %4 local
    integer %1 local 1
    string %2 local "x"
    io_write %3 local %1 local %2 local
    io_wait void %3 local 1s
    print %2 local ; error[empty-register]
    izero %0 local
    return
.end
