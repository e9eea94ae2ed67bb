; `gte` does not rule out zero.

.function: main/1
    allocate_registers %8 local
    .name: 1 c
    .name: 2 scale
    .name: 3 d
    .name: 4 z
    .name: 5 e
    .name: 6 a
    .name: 7 q
    ; The number of arguments, which is a free input.
    vlen %c local %0 parameters
    sub %c local %c local (integer %scale local 1) local
    if %c local +1 else1
    integer %d local 5
    jump fi1
    .mark: else1
    izero %d local
    .mark: fi1
    izero %z local
    gte %e local %d local %z local
    if %e local +1 else2
    integer %a local 4
    div %q local %a local %d local ; error[zero-divisor]
    print %q local
    .mark: else2
    izero %0 local
    return
.end
