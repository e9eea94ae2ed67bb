; A value that is a float on one path and an integer on the other is used to cut a text.

.function: main/0
    allocate_registers %6 local
    .name: 1 wide
    .name: 2 margin
    .name: 3 start
    .name: 4 title
    .name: 5 part
    text %title local "inventory"
    izero %start local
    integer %wide local 1
    if %wide local +1 narrow
    float %margin local 4.0
    jump cut
    .mark: narrow
    integer %margin local 2
    .mark: cut
    add %margin local %margin local %start local
    textsub %part local %title local %start local %margin local ; error[type-mismatch]
    print %part local
    izero %0 local
    return
.end
