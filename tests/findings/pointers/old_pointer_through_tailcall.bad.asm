; Right: 2017 spelling; an error, because today's kernel frees the target at the tail call.
.function: first/0
    istore %1 3
    frame ^[(pamv %0 (ptr %2 %1))]
    tailcall second/1
.end
.function: second/1
    arg %2 %0
    print *2 ; error[expired-pointer]
    return
.end
.function: main/0
    frame %0
    call void first/0
    izero %0 local
    return
.end
