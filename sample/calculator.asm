; A tokenizer and a recursive-descent evaluator for integer arithmetic.
;
;     sum     = product (("+" | "-") product)*
;     product = operand (("*" | "/") operand)*
;     operand = NUMBER | "(" sum ")"
;
; A token is a struct with a `kind` and, for a number, a `value`. The parser's functions share the
; vector of tokens through a pointer, and report mistakes by throwing `Syntax_error`.

.function: syntax_error/1
    allocate_registers %3 local
    .name: iota tag
    .name: iota message

    move %message local %0 parameters
    exception %0 local (atom %tag local 'Syntax_error') local %message local
    return
.end

; The index of a character in a text, or -1.
.function: index_of/2
    allocate_registers %4 local
    .name: 0 index
    .name: iota character
    .name: iota alphabet
    .name: iota candidate

    move %character local %0 parameters
    move %alphabet local %1 parameters
    textlength %index local %alphabet local

    .mark: next
    if %index local +1 absent
    idec %index local
    textat %candidate local %alphabet local %index local
    texteq %candidate local %candidate local %character local
    if %candidate local +1 next
    return

    .mark: absent
    integer %index local -1
    return
.end

; The kinds of the tokens "+-*/()", in that order.
.function: operator_kinds/0
    allocate_registers %8 local
    atom %1 local 'plus'
    atom %2 local 'minus'
    atom %3 local 'times'
    atom %4 local 'over'
    atom %5 local 'open'
    atom %6 local 'close'
    vector %0 local %1 local %6
    return
.end

.function: token/1
    allocate_registers %3 local
    .name: iota key
    .name: iota kind

    move %kind local %0 parameters
    struct %0 local
    structinsert %0 local (atom %key local 'kind') local %kind local
    return
.end

; Splits a text into tokens, of which the last is `end`.
.function: tokenize/1
    allocate_registers %11 local
    .name: 0 tokens
    .name: iota source
    .name: iota position
    .name: iota character
    .name: iota index
    .name: iota number
    .name: iota kinds
    .name: iota token
    .name: iota zero
    .name: iota test
    .name: iota scratch

    ; The final space ends a number that would otherwise end with the text.
    move %source local %0 parameters
    textconcat %source local %source local (text %scratch local " ") local
    frame %0
    call %kinds local operator_kinds/0
    vector %tokens local
    izero %position local
    izero %zero local

    .mark: next
    lt %test local %position local (textlength %scratch local %source local) local
    if %test local +1 done
    textat %character local %source local %position local
    iinc %position local

    text %scratch local "0123456789"
    frame ^[(copy %iota arguments %character local) (move %iota arguments %scratch local)]
    call %index local index_of/2
    if (lt %test local %index local %zero local) local not_digit

    ; `number` is empty except while digits are being read.
    if (isnull %test local %number local) local +1 more_digits
    izero %number local
    .mark: more_digits
    mul %number local %number local (integer %scratch local 10) local
    add %number local %number local %index local
    jump next

    .mark: not_digit
    if (isnull %test local %number local) local not_number
    frame ^[(move %0 arguments (atom %scratch local 'number') local)]
    call %token local token/1
    structinsert %token local (atom %scratch local 'value') local %number local
    vpush %tokens local %token local

    .mark: not_number
    if (texteq %test local %character local (text %scratch local " ") local) local next
    text %scratch local "+-*/()"
    frame ^[(copy %iota arguments %character local) (move %iota arguments %scratch local)]
    call %index local index_of/2
    if (lt %test local %index local %zero local) local unknown
    frame ^[(copy %0 arguments *(vat %scratch local %kinds local %index local) local)]
    vpush %tokens local (call %token local token/1) local
    jump next

    .mark: unknown
    textconcat %scratch local (text %scratch local "unknown character ") local %character local
    frame ^[(move %0 arguments %scratch local)]
    throw (call %scratch local syntax_error/1) local

    .mark: done
    frame ^[(move %0 arguments (atom %scratch local 'end') local)]
    vpush %tokens local (call %token local token/1) local
    return
.end

; Takes the next token if it is of the given kind. Gives a vector of that token, or an empty one.
.function: accept/2
    allocate_registers %6 local
    .name: iota tokens
    .name: iota wanted
    .name: iota front
    .name: iota token
    .name: iota kind

    move %tokens local %0 parameters
    move %wanted local %1 parameters
    vector %0 local
    vat %token local *tokens local (izero %front local) local
    structat %kind local *token local (atom %kind local 'kind') local
    if (atomeq %kind local *kind local %wanted local) local +1 done
    vpush %0 local (vpop %token local *tokens local %front local) local

    .mark: done
    return
.end

; Like `accept/2`, but gives the token itself, or throws.
.function: expect/2
    allocate_registers %4 local
    .name: iota wanted
    .name: iota found
    .name: iota message

    move %wanted local %1 parameters
    frame ^[(move %iota arguments %0 parameters) (copy %iota arguments %wanted local)]
    if (call %found local accept/2) local +1 missing
    vpop %0 local %found local void
    return

    .mark: missing
    text %wanted local %wanted local
    textconcat %message local (text %message local "expected ") local %wanted local
    frame ^[(move %0 arguments %message local)]
    throw (call %message local syntax_error/1) local
    return
.end

.function: operand/1
    allocate_registers %4 local
    .name: iota tokens
    .name: iota kind
    .name: iota token

    move %tokens local %0 parameters
    frame ^[(copy %iota arguments %tokens local) (move %iota arguments (atom %kind local 'open') local)]
    if (call %token local accept/2) local bracketed

    frame ^[(copy %iota arguments %tokens local) (move %iota arguments (atom %kind local 'number') local)]
    call %token local expect/2
    structremove %0 local %token local (atom %kind local 'value') local
    return

    .mark: bracketed
    frame ^[(copy %0 arguments %tokens local)]
    call %0 local sum/1
    frame ^[(copy %iota arguments %tokens local) (move %iota arguments (atom %kind local 'close') local)]
    call void expect/2
    return
.end

.function: product/1
    allocate_registers %4 local
    .name: iota tokens
    .name: iota kind
    .name: iota right

    move %tokens local %0 parameters
    frame ^[(copy %0 arguments %tokens local)]
    call %0 local operand/1

    .mark: next
    frame ^[(copy %iota arguments %tokens local) (move %iota arguments (atom %kind local 'times') local)]
    if (call %kind local accept/2) local multiply
    frame ^[(copy %iota arguments %tokens local) (move %iota arguments (atom %kind local 'over') local)]
    if (call %kind local accept/2) local divide
    return

    .mark: multiply
    frame ^[(copy %0 arguments %tokens local)]
    mul %0 local %0 local (call %right local operand/1) local
    jump next

    .mark: divide
    frame ^[(copy %0 arguments %tokens local)]
    div %0 local %0 local (call %right local operand/1) local
    jump next
    return
.end

.function: sum/1
    allocate_registers %4 local
    .name: iota tokens
    .name: iota kind
    .name: iota right

    move %tokens local %0 parameters
    frame ^[(copy %0 arguments %tokens local)]
    call %0 local product/1

    .mark: next
    frame ^[(copy %iota arguments %tokens local) (move %iota arguments (atom %kind local 'plus') local)]
    if (call %kind local accept/2) local add_next
    frame ^[(copy %iota arguments %tokens local) (move %iota arguments (atom %kind local 'minus') local)]
    if (call %kind local accept/2) local subtract_next
    return

    .mark: add_next
    frame ^[(copy %0 arguments %tokens local)]
    add %0 local %0 local (call %right local product/1) local
    jump next

    .mark: subtract_next
    frame ^[(copy %0 arguments %tokens local)]
    sub %0 local %0 local (call %right local product/1) local
    jump next
    return
.end

.function: evaluate/1
    allocate_registers %4 local
    .name: iota tokens
    .name: iota pointer
    .name: iota kind

    frame ^[(move %0 arguments %0 parameters)]
    call %tokens local tokenize/1
    ptr %pointer local %tokens local
    frame ^[(copy %0 arguments %pointer local)]
    call %0 local sum/1
    frame ^[(move %iota arguments %pointer local) (move %iota arguments (atom %kind local 'end') local)]
    call void expect/2
    return
.end

; Prints an expression and its value, or why it has none.
.function: show/1
    allocate_registers %3 local
    .name: iota source
    .name: iota outcome

    move %source local %0 parameters
    echo %source local
    echo (text %outcome local " => ") local

    try
    catch "Syntax_error" .block: malformed
        draw %outcome local
        exception_value %outcome local %outcome local
        leave
    .end
    catch "Zero_division" .block: divided_by_zero
        draw void
        text %outcome local "division by zero"
        leave
    .end
    enter .block: evaluating
        frame ^[(move %0 arguments %source local)]
        call %outcome local evaluate/1
        leave
    .end

    print %outcome local
    return
.end

.function: main/0
    allocate_registers %2 local
    .name: iota source

    frame ^[(move %0 arguments (text %source local "2 + 3 * 14") local)]
    call void show/1
    frame ^[(move %0 arguments (text %source local "(100 - 58) / (1 + 2 * 3)") local)]
    call void show/1
    frame ^[(move %0 arguments (text %source local "7 / (3 - 3)") local)]
    call void show/1
    frame ^[(move %0 arguments (text %source local "(1 + 2") local)]
    call void show/1
    frame ^[(move %0 arguments (text %source local "4 ^ 2") local)]
    call void show/1

    izero %0 local
    return
.end
