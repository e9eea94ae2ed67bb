; A first-round flag fails to guard the register that the first round sets.
.function: main/1
    allocate_registers %6 local
    .name: 1 args
    .name: 2 n
    .name: 3 tmp
    .name: 4 first
    .name: 5 total
    move %args local %0 parameters
    vlen %n local %args local
    add %n local %n local (integer %tmp local 2) local
    not %first local (integer %tmp local 1) local
    .mark: next
    if %first local begin
    add %total local %total local %n local ; error[empty-register]
    print %total local
    jump on
    .mark: begin
    copy %total local %n local
    not %first local %first local
    .mark: on
    idec %n local
    if %n local next
    izero %0 local
    return
.end
