; A register is set and read under two tests of one flag, unless the flag changes.
.function: main/1
    allocate_registers %3 local
    vlen %1 local %0 parameters
    if %1 local later +1
    text %2 local "set"
    .mark: later
    idec %1 local
    if %1 local done +1
    print %2 local ; error[empty-register]
    .mark: done
    izero %0 local
    return
.end
