; One arm leaves a text and the other an integer in a register that is then multiplied.

.function: main/0
    allocate_registers %4 local
    .name: 1 express
    .name: 2 fee
    .name: 3 parcels
    integer %express local 1
    integer %parcels local 3
    if %express local +1 standard
    text %fee local "7.5"
    jump charge
    .mark: standard
    integer %fee local 4
    .mark: charge
    mul %fee local %fee local %parcels local ; error[type-mismatch]
    print %fee local
    izero %0 local
    return
.end
