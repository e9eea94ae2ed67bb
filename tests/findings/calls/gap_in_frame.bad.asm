; A branch skips the instruction that fills the middle slot of a frame.

.function: clock/3
    allocate_registers %4 local
    .name: 1 hours
    .name: 2 minutes
    .name: 3 seconds
    move %hours local %0 parameters
    move %minutes local %1 parameters
    move %seconds local %2 parameters
    echo %hours local
    echo %minutes local
    print %seconds local
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 part
    .name: 2 precise
    izero %precise local
    frame %3
    integer %part local 59
    move %2 arguments %part local
    if %precise local +1 rest
    text %part local ":30:"
    move %1 arguments %part local
    .mark: rest
    integer %part local 12
    move %0 arguments %part local
    call void clock/3 ; error[invalid-frame]
    izero %0 local
    return
.end
