; A field is read only where the tag that the callee set says that it is there.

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
    atom %ok local 'ok'
    atom %key local 'tag'
    structinsert %r local %key local %ok local
    integer %v local 5
    atom %key local 'value'
    structinsert %r local %key local %v local
    jump fi1
    .mark: else1
    atom %ok local 'error'
    atom %key local 'tag'
    structinsert %r local %key local %ok local
    .mark: fi1
    move %0 local %r local
    return
.end

.function: main/0
    allocate_registers %9 local
    .name: 1 c
    .name: 2 scale
    .name: 3 r
    .name: 4 key
    .name: 5 t
    .name: 6 k
    .name: 7 ok
    .name: 8 v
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
    atom %key local 'tag'
    structat %t local %r local %key local
    atom %k local 'ok'
    atomeq %ok local *t local %k local
    if %ok local +1 else2
    atom %key local 'value'
    structat %v local %r local %key local
    print *v local
    .mark: else2
    izero %0 local
    return
.end
