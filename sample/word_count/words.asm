; Cutting a text into words.

; Whether a character separates words.
; viua: spec (text) -> boolean
.function: words::is_space/1
    allocate_registers %3 local
    .name: iota character
    .name: iota other

    move %character local %0 parameters
    texteq %0 local %character local (text %other local " ") local
    texteq %other local %character local (text %other local "\n") local
    or %0 local %0 local %other local
    return
.end

; The words of a text, in order.
; viua: spec (text) -> vector of text
.function: words::split/1
    allocate_registers %7 local
    .name: 0 words
    .name: iota input
    .name: iota length
    .name: iota at
    .name: iota word
    .name: iota character
    .name: iota test

    ; A final space ends the last word.
    move %input local %0 parameters
    textconcat %input local %input local (text %character local " ") local
    textlength %length local %input local
    vector %words local
    text %word local ""
    izero %at local

    .mark: next
    if (lt %test local %at local %length local) local +1 done
    textat %character local %input local %at local
    iinc %at local
    frame ^[(copy %0 arguments %character local)]
    if (call %test local words::is_space/1) local space +1
    textconcat %word local %word local %character local
    jump next

    .mark: space
    if (textlength %test local %word local) local +1 next
    vpush %words local %word local
    text %word local ""
    jump next

    .mark: done
    return
.end
