; A second handler is registered after the only try frame has been used up by enter.

.block: ignore
    draw void
    leave
.end

.block: step
    .name: 1 stage
    iinc %stage local
    leave
.end

.function: main/0
    allocate_registers %2 local
    .name: 1 stage
    izero %stage local
    try
    catch "Exception" ignore
    enter step
    catch "Exception" ignore ; error[invalid-handler]
    enter step
    print %stage local
    izero %0 local
    return
.end
