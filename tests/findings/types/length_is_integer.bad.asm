; The integer that textlength gives is concatenated as if it were text.

.function: main/0
    allocate_registers %5 local
    .name: 1 word
    .name: 2 size
    .name: 3 letter
    .name: 4 line
    text %word local "harbour"
    textlength %size local %word local
    idec %size local
    textat %letter local %word local %size local
    textconcat %line local %letter local %size local ; error[type-mismatch]
    print %line local
    izero %0 local
    return
.end
