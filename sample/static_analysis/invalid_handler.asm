; `enter` uses up a list of handlers, which `try` must start even if it stays empty.

.block: greet
    print (text %1 local "hello") local
    leave
.end

.function: main/0
    allocate_registers %2 local

    enter greet ; error[invalid-handler]

    izero %0 local
    return
.end
