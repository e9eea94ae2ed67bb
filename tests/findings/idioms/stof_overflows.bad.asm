; `stof` of a huge literal throws, so its target stays empty after the handler.
.block: parse
    stof %2 local (string %1 local "1e999") local
    leave
.end
.block: ignore
    leave
.end
.function: main/0
    allocate_registers %3 local
    try
    catch "Exception" ignore
    enter parse
    print %2 local ; error[empty-register]
    izero %0 local
    return
.end
