; A conflict is one mistake, although both of its sides define the mark.
.function: main/0
    allocate_registers %1 local
<<<<<<< HEAD ; error[invalid-syntax]
    .mark: done
=======
    .mark: done
    nop
>>>>>>> other
    izero %0 local
    return
.end
