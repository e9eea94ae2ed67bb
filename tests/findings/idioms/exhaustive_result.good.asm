; A function gives a result for each of the atoms that it is passed, and for no other.
.function: name/1
    allocate_registers %4 local
    .name: 1 c
    .name: 2 t
    .name: 3 key
    move %c local %0 parameters
    atomeq %t local %c local (atom %key local 'red') local
    if %t local +1 second
    text %0 local "r"
    .mark: second
    atomeq %t local %c local (atom %key local 'green') local
    if %t local +1 done
    text %0 local "g"
    .mark: done
    return
.end
.function: main/1
    allocate_registers %5 local
    .name: 1 args
    .name: 2 n
    .name: 3 c
    .name: 4 x
    move %args local %0 parameters
    vlen %n local %args local
    atom %c local 'red'
    if %n local +1 go
    atom %c local 'green'
    .mark: go
    frame ^[(move %0 arguments %c local)]
    call %x local name/1
    print %x local
    izero %0 local
    return
.end
