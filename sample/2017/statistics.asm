; The mean and the largest of some numbers, with `vec`, `arg`, `param` and `pamv`.

.function: mean/1
    .name: 0 total
    .name: %iota numbers
    .name: %iota count
    .name: %iota element

    arg %numbers %0
    vlen %count %numbers
    fstore %total 0.0

    .mark: next
    if %numbers +1 done
    add %total %total (vpop %element %numbers)
    jump next

    .mark: done
    div %total %total %count
    return
.end

; Throws a string if the vector is empty.
.function: largest/1
    .name: 0 largest
    .name: %iota numbers
    .name: %iota element
    .name: %iota is_larger

    if (arg %numbers %0) +3
    throw (strstore %element "no numbers")
    vpop %largest %numbers

    .mark: next
    if %numbers +1 done
    if (gt %is_larger (vpop %element %numbers) %largest) +1 next
    move %largest %element
    jump next

    .mark: done
    return
.end

.function: main/0
    .name: %iota numbers
    .name: %iota result

    vec %numbers
    vpush %numbers (istore %result 12)
    vpush %numbers (istore %result 45)
    vpush %numbers (istore %result 7)
    vpush %numbers (istore %result 18)

    frame ^[(param %0 %numbers)]
    print (call %result mean/1)
    frame ^[(pamv %0 %numbers)]
    print (call %result largest/1)

    ; In this spelling, `draw` gives the thrown value itself.
    try
    catch "String" .block: report
        print (draw %result)
        leave
    .end
    enter .block: attempt
        frame ^[(pamv %0 (vec %numbers))]
        print (call %result largest/1)
        leave
    .end

    izero %0 local
    return
.end
