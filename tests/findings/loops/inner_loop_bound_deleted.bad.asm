; The inner loop's bound is deleted after the first row and needed again for the second.

.function: main/0
    allocate_registers %5 local
    .name: %iota rows
    .name: %iota column
    .name: %iota width
    .name: %iota more
    integer %rows local 2
    integer %width local 3
    .mark: row
    izero %column local
    .mark: cell
    echo %column local
    iinc %column local
    lt %more local %column local %width local ; error[empty-register]
    if %more local cell +1
    print %width local
    delete %width local
    idec %rows local
    if %rows local row +1
    izero %0 local
    return
.end
