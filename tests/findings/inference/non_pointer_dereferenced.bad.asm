; A message already used as a plain text is then dereferenced.

.function: main/0
    allocate_registers %4 local
    .name: 1 me
    .name: 2 word
    .name: 3 size
    self %me local
    text %word local "signal"
    send %me local %word local
    receive %word local 1s
    textlength %size local %word local
    print %size local
    print *word local ; error[pointer-mismatch]
    izero %0 local
    return
.end
