; A struct taken from a vector has a text price, which is multiplied.

.function: main/0
    allocate_registers %6 local
    .name: 1 basket
    .name: 2 article
    .name: 3 key
    .name: 4 price
    .name: 5 index
    struct %article local
    atom %key local 'price'
    text %price local "15"
    structinsert %article local %key local %price local
    vector %basket local
    vpush %basket local %article local
    izero %index local
    vat %article local %basket local %index local
    structat %price local *article local %key local
    integer %index local 3
    mul %price local *price local %index local ; error[type-mismatch]
    print %price local
    izero %0 local
    return
.end
