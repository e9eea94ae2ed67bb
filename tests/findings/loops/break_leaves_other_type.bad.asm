; Leaving a loop by its break edge carries a text to code that increments it.

.function: main/0
    allocate_registers %5 local
    .name: 1 index
    .name: 2 limit
    .name: 3 stop
    .name: 4 found
    izero %index local
    integer %limit local 5
    integer %stop local 2
    .mark: again
    eq %found local %index local %stop local
    if %found local +1 next
    text %index local "stopped early"
    jump exhausted
    .mark: next
    iinc %index local
    lt %found local %index local %limit local
    if %found local again exhausted
    .mark: exhausted
    iinc %index local ; error[type-mismatch]
    .mark: show
    print %index local
    izero %0 local
    return
.end
