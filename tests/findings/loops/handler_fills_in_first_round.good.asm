; The timeout takes the first round elsewhere before it pops.

.function: main/0
    allocate_registers %8 local
    .name: 1 n
    .name: 2 scale
    .name: 3 asked
    .name: 4 me
    ; A number that the analyser cannot know.
    self %n local
    text %n local %n local
    textlength %n local %n local
    div %n local %n local %n local
    integer %scale local 2
    mul %n local %n local %scale local
    vector %asked local
    self %me local
    .mark: top
    try
    catch "Exception" h
    enter b
    idec %n local
    if %n local top +1
    nop
    izero %0 local
    return
.end

.block: b
    .name: 3 asked
    .name: 5 m
    .name: 6 q
    receive %m local 1ms
    vpop %q local %asked local
    print %q local
    print %m local
    leave
.end

.block: h
    .name: 3 asked
    .name: 4 me
    .name: 5 m
    .name: 6 q
    .name: 7 e
    draw %e local
    integer %q local 7
    vpush %asked local %q local
    integer %m local 8
    send %me local %m local
    leave
.end
