; Merge sort with the order given as a function value, on numbers and then on records.
;
; It shows vectors, pointers into them, closures, and a generator whose state lives in a static
; register. The number of comparisons is kept in a global register.

; The next number below 100 from a linear congruential generator.
.function: random::next/0
    allocate_registers %3 local
    .name: 0 result
    .name: iota constant
    .name: iota is_first
    .name: 1 state

    isnull %is_first local %state static
    if %is_first local +1 seeded
    integer %state static 2017

    .mark: seeded
    mul %state static %state static (integer %constant local 75) local
    add %state static %state static (integer %constant local 74) local
    frame %2
    copy %0 arguments %state static
    move %1 arguments (integer %constant local 65537) local
    call %state static remainder/2

    frame %2
    copy %0 arguments %state static
    move %1 arguments (integer %constant local 100) local
    call %result local remainder/2
    return
.end

.function: remainder/2
    allocate_registers %3 local
    .name: 0 dividend
    .name: iota divisor
    .name: iota multiple

    move %dividend local %0 parameters
    move %divisor local %1 parameters
    div %multiple local %dividend local %divisor local
    mul %multiple local %multiple local %divisor local
    sub %dividend local %dividend local %multiple local
    return
.end

; A vector of `count` random numbers.
.function: random::vector/1
    allocate_registers %3 local
    .name: 0 numbers
    .name: iota count
    .name: iota number

    move %count local %0 parameters
    vector %numbers local
    .mark: again
    if %count local +1 done
    frame %0
    call %number local random::next/0
    vpush %numbers local %number local
    idec %count local
    jump again

    .mark: done
    return
.end

; Takes the first `count` elements out of the vector that `source` points at.
.function: take/2
    allocate_registers %5 local
    .name: 0 taken
    .name: iota source
    .name: iota count
    .name: iota front
    .name: iota element

    move %source local %0 parameters
    move %count local %1 parameters
    vector %taken local
    izero %front local

    .mark: again
    if %count local +1 done
    vpop %element local *source local %front local
    vpush %taken local %element local
    idec %count local
    jump again

    .mark: done
    return
.end

; Merges two sorted vectors. Of two equal elements, the left one comes first.
.function: merge/3
    allocate_registers %7 local
    .name: 0 merged
    .name: iota left
    .name: iota right
    .name: iota precedes
    .name: iota front
    .name: iota element
    .name: iota right_is_first

    move %left local %0 parameters
    move %right local %1 parameters
    move %precedes local %2 parameters
    vector %merged local
    izero %front local

    ; An empty vector counts as false.
    .mark: next
    if %left local left_remains
    if %right local from_right
    return

    .mark: left_remains
    if %right local +1 from_left
    iinc %1 global
    frame %2
    move %0 arguments (vat %element local %right local %front local) local
    move %1 arguments (vat %element local %left local %front local) local
    call %right_is_first local %precedes local
    if %right_is_first local from_right

    .mark: from_left
    vpush %merged local (vpop %element local %left local %front local) local
    jump next

    .mark: from_right
    vpush %merged local (vpop %element local %right local %front local) local
    jump next
    return
.end

; Sorts a vector. `precedes` gets pointers to two elements.
.function: sort/2
    allocate_registers %6 local
    .name: 0 elements
    .name: iota precedes
    .name: iota half
    .name: iota two
    .name: iota pointer
    .name: iota left

    move %elements local %0 parameters
    move %precedes local %1 parameters
    vlen %half local %elements local
    div %half local %half local (integer %two local 2) local
    if %half local split
    return

    .mark: split
    ptr %pointer local %elements local
    frame ^[(move %iota arguments %pointer local) (move %iota arguments %half local)]
    call %left local take/2

    frame ^[(move %iota arguments %left local) (copy %iota arguments %precedes local)]
    call %left local sort/2
    frame ^[(move %iota arguments %elements local) (copy %iota arguments %precedes local)]
    call %elements local sort/2

    frame %3
    move %0 arguments %left local
    move %1 arguments %elements local
    move %2 arguments %precedes local
    tailcall merge/3
.end

.function: is_less/2
    allocate_registers %3 local
    .name: iota a
    .name: iota b

    move %a local %0 parameters
    move %b local %1 parameters
    lt %0 local *a local *b local
    return
.end

; Compares two structs by the field whose key was captured.
.closure: field_is_less/2
    .name: 1 key
    .name: 2 a
    .name: 3 b
    .name: 4 record

    structat %a local *(move %record local %0 parameters) local %key local
    structat %b local *(move %record local %1 parameters) local %key local
    lt %0 local *a local *b local
    return
.end

.function: by_field/1
    allocate_registers %2 local
    .name: iota key

    move %key local %0 parameters
    closure %0 local field_is_less/2
    capturemove %0 local %1 %key local
    return
.end

.function: river/2
    allocate_registers %3 local
    .name: 0 river
    .name: iota key
    .name: iota value

    struct %river local
    move %value local %0 parameters
    structinsert %river local (atom %key local 'name') local %value local
    move %value local %1 parameters
    structinsert %river local (atom %key local 'length') local %value local
    return
.end

.function: rivers/0
    allocate_registers %3 local
    .name: 0 rivers
    .name: iota name
    .name: iota length

    vector %rivers local
    text %name local "Vistula"
    integer %length local 1047
    frame ^[(move %iota arguments %name local) (move %iota arguments %length local)]
    vpush %rivers local (call %name local river/2) local

    text %name local "Thames"
    integer %length local 346
    frame ^[(move %iota arguments %name local) (move %iota arguments %length local)]
    vpush %rivers local (call %name local river/2) local

    text %name local "Danube"
    integer %length local 2850
    frame ^[(move %iota arguments %name local) (move %iota arguments %length local)]
    vpush %rivers local (call %name local river/2) local
    return
.end

.function: main/0
    allocate_registers %4 local
    .name: iota items
    .name: iota order
    .name: iota scratch

    izero %1 global

    frame ^[(move %0 arguments (integer %scratch local 12) local)]
    print (call %items local random::vector/1) local
    function %order local is_less/2
    frame ^[(move %iota arguments %items local) (move %iota arguments %order local)]
    print (call %items local sort/2) local

    frame ^[(move %0 arguments (atom %scratch local 'length') local)]
    call %order local by_field/1
    frame %0
    call %items local rivers/0
    frame ^[(move %iota arguments %items local) (move %iota arguments %order local)]
    print (call %items local sort/2) local

    echo %1 global
    print (text %scratch local " comparisons") local
    izero %0 local
    return
.end
