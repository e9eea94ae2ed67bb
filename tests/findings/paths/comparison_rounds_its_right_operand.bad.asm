; Both conditions hold, since `eq` rounds the float.

.function: main/0
    allocate_registers %7 local
    .name: 1 a
    .name: 2 scale
    .name: 3 b
    .name: 4 two
    .name: 5 c
    .name: 6 nope
    ; A number that the analyser cannot know.
    self %a local
    text %a local %a local
    textlength %a local %a local
    div %a local %a local %a local
    integer %scale local 12
    mul %a local %a local %scale local
    ; A number that the analyser cannot know.
    self %b local
    text %b local %b local
    textlength %b local %b local
    div %b local %b local %b local
    integer %scale local 25
    mul %b local %b local %scale local
    itof %b local %b local
    float %two local 2.0
    div %b local %b local %two local
    eq %c local %a local %b local
    if %c local +1 else1
    gt %c local %b local %a local
    if %c local +1 else2
    print %nope local ; error[empty-register]
    .mark: else2
    .mark: else1
    izero %0 local
    return
.end
