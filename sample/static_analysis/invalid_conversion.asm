; `stoi` reads digits, not words.

.function: main/0
    allocate_registers %2 local
    .name: iota number

    string %number local "twelve"
    stoi %number local %number local ; error[invalid-conversion]
    print %number local

    izero %0 local
    return
.end
