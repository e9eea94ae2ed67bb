; An interpreter runs a constant program on a mixed stack; the program adds a text to a number.
.function: main/0
    allocate_registers %9 local
    .name: 1 code
    .name: 2 key
    .name: 3 stack
    .name: 4 tmp
    .name: 5 op
    .name: 6 a
    .name: 7 t
    .name: 8 b
    vector %code local
    vpush %code local (atom %key local 'add') local
    vector %stack local
    vpush %stack local (integer %tmp local 1) local
    vpush %stack local (text %tmp local "ab") local
    .mark: next
    vpop %op local %code local void
    vpop %a local %stack local void
    atomeq %t local %op local (atom %key local 'add') local
    if %t local plus
    textlength %a local %a local
    jump push
    .mark: plus
    vpop %b local %stack local void
    add %a local %b local %a local ; error[type-mismatch]
    .mark: push
    vpush %stack local %a local
    if %code local next
    print %stack local
    izero %0 local
    return
.end
