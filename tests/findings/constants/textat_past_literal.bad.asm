; Character 4 is read from a literal that has five bytes but only four characters.

.function: main/0
    allocate_registers %5 local ; warning[unused-register]
    .name: 1 word
    .name: 2 ending
    .name: 3 index
    .name: 4 letter
    text %word local "café"
    integer %index local 4
    textat %letter local %word local %index local ; error[index-out-of-range]
    print %letter local
    izero %0 local
    return
.end
