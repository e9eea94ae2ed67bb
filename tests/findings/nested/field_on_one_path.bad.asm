; A field inserted on only one path is removed after the join.

.function: main/0
    allocate_registers %5 local
    .name: 1 reply
    .name: 2 key
    .name: 3 failed
    .name: 4 detail
    struct %reply local
    atom %key local 'detail'
    izero %failed local
    if %failed local +1 fine
    text %detail local "disk full"
    structinsert %reply local %key local %detail local
    jump report
    .mark: fine
    .mark: report
    structremove %detail local %reply local %key local ; error[missing-field]
    print %detail local
    izero %0 local
    return
.end
