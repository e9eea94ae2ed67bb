; A function gives a text or an atom, and a test of truth tells them apart.
.function: find/1
    allocate_registers %2 local
    .name: 1 n
    move %n local %0 parameters
    if %n local +1 none
    text %0 local "found"
    return
    .mark: none
    atom %0 local 'none'
    return
.end
.function: main/1
    allocate_registers %5 local
    .name: 1 args
    .name: 2 n
    .name: 3 r
    .name: 4 l
    move %args local %0 parameters
    vlen %n local %args local
    idec %n local
    frame ^[(move %0 arguments %n local)]
    call %r local find/1
    if %r local missing
    textlength %l local %r local
    print %l local
    .mark: missing
    nop
    izero %0 local
    return
.end
