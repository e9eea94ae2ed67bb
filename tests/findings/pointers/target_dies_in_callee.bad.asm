; The target is moved into a call and dies with the callee's frame.

.function: stamp/1
    allocate_registers %2 local
    .name: 1 form
    move %form local %0 parameters
    print %form local
    copy %0 local %form local
    return
.end

.function: main/0
    allocate_registers %3 local
    .name: 1 permit
    .name: 2 view
    text %permit local "permit 7"
    ptr %view local %permit local
    frame %1
    move %0 arguments %permit local
    call %permit local stamp/1
    print *view local ; error[expired-pointer]
    print %permit local
    izero %0 local
    return
.end
