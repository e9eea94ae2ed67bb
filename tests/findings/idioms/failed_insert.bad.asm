; The kernel's `vinsert` takes its value before it checks the index; the handler then reads the emptied register.
.function: main/1
    allocate_registers %6 local
    .name: 1 args
    .name: 2 n
    .name: 3 v
    .name: 4 x
    .name: 5 saved
    move %args local %0 parameters
    vlen %n local %args local
    iinc %n local
    vector %v local
    text %x local "a"
    copy %saved local %x local
    try
    catch "Out_of_bounds" .block: h
        draw void
        print %x local ; error[empty-register]
        leave
    .end
    enter .block: b
        vinsert %v local %x local %n local
        leave
    .end
    izero %0 local
    return
.end
