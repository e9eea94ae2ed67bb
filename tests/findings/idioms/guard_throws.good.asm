; A helper throws unless the condition holds under which a register was set.
.function: require/1
    allocate_registers %4 local
    .name: 1 c
    .name: 2 e
    .name: 3 key
    move %c local %0 parameters
    if %c local ok
    exception %e local (atom %key local 'Assertion') local void
    throw %e local
    .mark: ok
    return
.end
.function: main/1
    allocate_registers %4 local
    .name: 1 args
    .name: 2 n
    .name: 3 x
    move %args local %0 parameters
    vlen %n local %args local
    if %n local +1 go
    text %x local "a"
    .mark: go
    frame ^[(copy %0 arguments %n local)]
    call void require/1
    print %x local
    izero %0 local
    return
.end
