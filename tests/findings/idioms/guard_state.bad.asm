; A state machine's buffer is set on entering the state 'word', and is used in a machine that starts in that state.
.function: main/1
    allocate_registers %8 local
    .name: 1 args
    .name: 2 n
    .name: 3 tmp
    .name: 4 state
    .name: 5 t
    .name: 6 key
    .name: 7 buffer
    move %args local %0 parameters
    vlen %n local %args local
    add %n local %n local (integer %tmp local 3) local
    atom %state local 'word'
    .mark: next
    atomeq %t local %state local (atom %key local 'word') local
    if %t local word
    text %buffer local "a"
    atom %state local 'word'
    jump on
    .mark: word
    textconcat %buffer local %buffer local (text %tmp local "b") local ; error[empty-register]
    print %buffer local
    atom %state local 'start'
    .mark: on
    idec %n local
    if %n local next
    izero %0 local
    return
.end
