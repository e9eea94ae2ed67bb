; A loop from 0 to a length that is zero does not run; it sets the register read after it.
.function: main/1
    allocate_registers %6 local
    .name: 1 args
    .name: 2 n
    .name: 3 i
    .name: 4 t
    .name: 5 last
    move %args local %0 parameters
    vpop void %args local void
    vlen %n local %args local
    izero %i local
    .mark: next
    lt %t local %i local %n local
    if %t local +1 done
    text %last local %i local
    iinc %i local
    jump next
    .mark: done
    print %last local ; error[empty-register]
    .mark: none
    izero %0 local
    return
.end
