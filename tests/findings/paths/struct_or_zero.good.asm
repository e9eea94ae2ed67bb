; A function gives a struct or 0, and the caller tests which.

.function: find/1
    allocate_registers %4 local
    .name: 1 c
    .name: 2 m
    .name: 3 key
    move %c local %0 parameters
    if %c local +1 else1
    text %m local "abc"
    struct %0 local
    atom %key local 'name'
    structinsert %0 local %key local %m local
    jump fi1
    .mark: else1
    izero %0 local
    .mark: fi1
    return
.end

.function: main/0
    allocate_registers %6 local
    .name: 1 c
    .name: 2 scale
    .name: 3 r
    .name: 4 key
    .name: 5 p
    ; A number that the analyser cannot know.
    self %c local
    text %c local %c local
    textlength %c local %c local
    div %c local %c local %c local
    integer %scale local 0
    mul %c local %c local %scale local
    frame %1
    copy %0 arguments %c local
    call %r local find/1
    if %r local +1 else2
    atom %key local 'name'
    structat %p local %r local %key local
    print *p local
    .mark: else2
    izero %0 local
    return
.end
