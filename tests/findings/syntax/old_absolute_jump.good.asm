; Right: 2017 spelling; prints 1 once.
.function: main/0
    istore %1 1
    jump 3
    print %1 ; warning[unreachable-code]
    print %1
    izero %0 local
    return
.end
