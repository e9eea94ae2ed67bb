; A three-way branch forgets to set the label on the path taken for zero.

.function: main/0
    allocate_registers %5 local
    .name: 1 balance
    .name: 2 zero
    .name: 3 test
    .name: 4 label
    izero %balance local
    izero %zero local
    lt %test local %balance local %zero local
    if %test local negative +1
    gt %test local %balance local %zero local
    if %test local positive show
    .mark: negative
    text %label local "overdrawn"
    jump show
    .mark: positive
    copy %label local %balance local
    .mark: show
    print %label local ; error[empty-register]
    izero %0 local
    return
.end
