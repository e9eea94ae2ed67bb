; A string can be both false and equal to a literal.

.function: f/1
    allocate_registers %5 local
    .name: 1 s
    .name: 2 e
    .name: 3 c
    .name: 4 nope
    move %s local %0 parameters
    if %s local ok +1
    string %e local ""
    streq %c local %s local %e local
    if %c local +1 else1
    print %nope local ; error[empty-register]
    .mark: else1
    .mark: ok
    print %s local
    return
.end

.function: main/0
    allocate_registers %2 local
    .name: 1 s
    string %s local ""
    frame %1
    move %0 arguments %s local
    call void f/1
    izero %0 local
    return
.end
