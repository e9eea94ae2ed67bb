; A round that skips its call leaves a frame pending when the next round opens another.

.function: report/1
    allocate_registers %2 local
    .name: 1 item
    move %item local %0 parameters
    print %item local
    return
.end

.function: main/0
    allocate_registers %4 local
    .name: 1 index
    .name: 2 limit
    .name: 3 skip
    izero %index local
    integer %limit local 3
    .mark: again
    frame %1 ; error[invalid-frame]
    copy %0 arguments %index local
    if %index local +1 next
    call void report/1
    .mark: next
    iinc %index local
    lt %skip local %index local %limit local
    if %skip local again +1
    izero %0 local
    return
.end
