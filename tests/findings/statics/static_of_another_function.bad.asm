; A function reads a static register that only its caller wrote, but each function has its own.

.function: show_theme/0
    allocate_registers %1 local
    .name: 1 theme
    print %theme static ; error[empty-register]
    return
.end

.function: main/0
    allocate_registers %1 local
    .name: 1 theme
    atom %theme static 'dark'
    frame %0
    call void show_theme/0
    izero %0 local
    return
.end
