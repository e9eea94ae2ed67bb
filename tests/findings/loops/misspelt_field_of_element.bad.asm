; No element has the field.

.function: main/0
    allocate_registers %11 local
    .name: 1 n
    .name: 2 scale
    .name: 3 rows
    .name: 4 r
    .name: 5 x
    .name: 6 key
    .name: 7 j
    .name: 8 more
    .name: 9 p
    .name: 10 q
    ; A number that the analyser cannot know.
    self %n local
    text %n local %n local
    textlength %n local %n local
    div %n local %n local %n local
    integer %scale local 1
    mul %n local %n local %scale local
    vector %rows local
    struct %r local
    text %x local "n"
    atom %key local 'name'
    structinsert %r local %key local %x local
    vpush %rows local %r local
    izero %j local
    .mark: loop1
    lt %more local %j local %n local
    if %more local +1 done1
    vat %p local %rows local %j local
    atom %key local 'nmae'
    structat %q local *p local %key local ; error[missing-field]
    print *q local
    iinc %j local
    jump loop1
    .mark: done1
    izero %0 local
    return
.end
