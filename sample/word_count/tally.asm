; Counting equal words.

; viua: type Tally = struct {word: text, count: integer}

; How often a word occurs in a list.
; viua: spec (pointer to vector of text, text) -> integer
.function: tally::occurrences/2
    allocate_registers %6 local
    .name: 0 count
    .name: iota list
    .name: iota word
    .name: iota left
    .name: iota other
    .name: iota is_same

    move %list local %0 parameters
    move %word local %1 parameters
    izero %count local
    vlen %left local *list local

    .mark: next
    if %left local +1 done
    idec %left local
    vat %other local *list local %left local
    if (texteq %is_same local *other local %word local) local +1 next
    iinc %count local
    jump next

    .mark: done
    return
.end

; The word that occurs most often in a list.
; viua: spec (vector of text) -> Tally throws 'Empty'
.function: tally::commonest/1
    allocate_registers %7 local
    .name: iota list
    .name: iota best
    .name: iota most
    .name: iota word
    .name: iota count
    .name: iota scratch

    move %list local %0 parameters
    if (vlen %count local %list local) local start +1
    throw (exception %0 local (atom %scratch local 'Empty') local void) local

    .mark: start
    text %best local ""
    izero %most local

    .mark: next
    if (vlen %count local %list local) local +1 done
    vpop %word local %list local void
    frame %2
    move %0 arguments (ptr %scratch local %list local) local
    copy %1 arguments %word local
    call %count local tally::occurrences/2
    iinc %count local
    if (gt %scratch local %count local %most local) local +1 next
    move %most local %count local
    move %best local %word local
    jump next

    .mark: done
    struct %0 local
    structinsert %0 local (atom %scratch local 'word') local %best local
    structinsert %0 local (atom %scratch local 'count') local %most local
    return
.end
