; A string literal too large for 32 bits is converted with stoi.

.function: main/0
    allocate_registers %3 local
    .name: 1 field
    .name: 2 size
    string %field local "5000000000"
    stoi %size local %field local ; error[invalid-conversion]
    print %field local
    print %size local
    izero %0 local
    return
.end
