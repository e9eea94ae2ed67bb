; Two registers are numbered 0 and 1.

.function: main/0
    allocate_registers %2 local

    print (text %1 local "within") local
    print %2 local ; error[register-out-of-range]

    izero %0 local
    return
.end
