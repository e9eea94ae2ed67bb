; The arm for a failure reads the field of a success.

.function: parse/1
    allocate_registers %6 local
    .name: 1 c
    .name: 2 r
    .name: 3 ok
    .name: 4 key
    .name: 5 v
    move %c local %0 parameters
    struct %r local
    if %c local +1 else1
    integer %ok local 1
    atom %key local 'ok'
    structinsert %r local %key local %ok local
    integer %v local 5
    atom %key local 'value'
    structinsert %r local %key local %v local
    jump fi1
    .mark: else1
    izero %ok local
    atom %key local 'ok'
    structinsert %r local %key local %ok local
    text %v local "bad"
    atom %key local 'error'
    structinsert %r local %key local %v local
    .mark: fi1
    move %0 local %r local
    return
.end

.function: main/0
    allocate_registers %7 local
    .name: 1 c
    .name: 2 scale
    .name: 3 r
    .name: 4 key
    .name: 5 ok
    .name: 6 v
    ; A number that the analyser cannot know.
    self %c local
    text %c local %c local
    textlength %c local %c local
    div %c local %c local %c local
    integer %scale local 0
    mul %c local %c local %scale local
    frame %1
    copy %0 arguments %c local
    call %r local parse/1
    atom %key local 'ok'
    structat %ok local %r local %key local
    if *ok local +1 else2
    atom %key local 'value'
    structat %v local %r local %key local
    jump fi2
    .mark: else2
    atom %key local 'value'
    structat %v local %r local %key local ; error[missing-field]
    .mark: fi2
    print *v local
    izero %0 local
    return
.end
