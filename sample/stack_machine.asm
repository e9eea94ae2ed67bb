; An interpreter for a stack machine, in the style of a compiler's output: numbered registers, one
; step to a line, generated marks, and no brackets. It stands for this program:
;
;     type op = Push of int | Dup | Swap | Over | Drop | Add | Jump_lt of int | Print
;
;     let run code =
;       let m = { stack = []; pc = 0 } in
;       while m.pc < length code do step m code.(m.pc) done
;
; The first program that it runs prints Fibonacci numbers; the second pops an empty stack.

.function: Vm::op/2
    allocate_registers %4 local
    move %1 local %0 parameters
    move %2 local %1 parameters
    struct %0 local
    atom %3 local 'tag'
    structinsert %0 local %3 local %1 local
    atom %3 local 'operand'
    structinsert %0 local %3 local %2 local
    return
.end

.function: Vm::pop/1
    allocate_registers %5 local
    move %1 local %0 parameters
    atom %2 local 'stack'
    structat %3 local *1 local %2 local
    vlen %4 local *3 local
    if %4 local if_true_0 if_false_0
    .mark: if_true_0
    vpop %0 local *3 local void
    return
    .mark: if_false_0
    atom %2 local 'pc'
    structat %3 local *1 local %2 local
    copy %4 local *3 local
    idec %4 local
    atom %2 local 'Stack_underflow'
    exception %0 local %2 local %4 local
    throw %0 local
    return
.end

.function: Vm::push/2
    allocate_registers %5 local
    move %1 local %0 parameters
    move %2 local %1 parameters
    atom %3 local 'stack'
    structat %4 local *1 local %3 local
    vpush *4 local %2 local
    return
.end

.function: Vm::step/2
    allocate_registers %9 local
    move %1 local %0 parameters
    move %2 local %1 parameters
    iinc %1 global
    atom %3 local 'tag'
    structat %4 local *2 local %3 local
    atom %3 local 'operand'
    structat %5 local *2 local %3 local

    atom %3 local 'Push'
    atomeq %6 local *4 local %3 local
    if %6 local arm_0 test_1
    .mark: arm_0
    copy %7 local *5 local
    jump push_7

    .mark: test_1
    frame %1
    copy %0 arguments %1 local
    call %7 local Vm::pop/1
    atom %3 local 'Drop'
    atomeq %6 local *4 local %3 local
    if %6 local match_end test_2

    .mark: test_2
    atom %3 local 'Print'
    atomeq %6 local *4 local %3 local
    if %6 local arm_2 test_3
    .mark: arm_2
    print %7 local
    jump match_end

    .mark: test_3
    atom %3 local 'Dup'
    atomeq %6 local *4 local %3 local
    if %6 local arm_3 test_4
    .mark: arm_3
    frame %2
    copy %0 arguments %1 local
    copy %1 arguments %7 local
    call void Vm::push/2
    jump push_7

    .mark: test_4
    frame %1
    copy %0 arguments %1 local
    call %8 local Vm::pop/1
    atom %3 local 'Add'
    atomeq %6 local *4 local %3 local
    if %6 local arm_4 test_5
    .mark: arm_4
    add %7 local %8 local %7 local
    jump push_7

    .mark: test_5
    atom %3 local 'Jump_lt'
    atomeq %6 local *4 local %3 local
    if %6 local arm_5 test_6
    .mark: arm_5
    lt %6 local %8 local %7 local
    if %6 local if_true_1 match_end
    .mark: if_true_1
    atom %3 local 'pc'
    structinsert *1 local %3 local *5 local
    jump match_end

    .mark: test_6
    atom %3 local 'Over'
    atomeq %6 local *4 local %3 local
    if %6 local arm_6 arm_7
    .mark: arm_6
    frame %2
    copy %0 arguments %1 local
    copy %1 arguments %8 local
    call void Vm::push/2
    .mark: arm_7
    frame %2
    copy %0 arguments %1 local
    move %1 arguments %7 local
    call void Vm::push/2
    move %7 local %8 local

    .mark: push_7
    frame %2
    move %0 arguments %1 local
    move %1 arguments %7 local
    call void Vm::push/2
    .mark: match_end
    return
.end

.function: Vm::run::finally/0
    allocate_registers %2 local
    text %1 local "steps so far: "
    echo %1 local
    print %1 global
    return
.end

.function: Vm::run/1
    allocate_registers %8 local
    move %1 local %0 parameters
    frame %0
    defer Vm::run::finally/0
    struct %2 local
    atom %3 local 'stack'
    vector %4 local
    structinsert %2 local %3 local %4 local
    atom %3 local 'pc'
    izero %4 local
    structinsert %2 local %3 local %4 local
    .mark: while_test_0
    structat %4 local %2 local %3 local
    vlen %5 local %1 local
    lt %6 local *4 local %5 local
    if %6 local while_body_0 while_end_0
    .mark: while_body_0
    vat %5 local %1 local *4 local
    iinc *4 local
    ptr %7 local %2 local
    frame %2
    move %0 arguments %7 local
    move %1 arguments %5 local
    call void Vm::step/2
    jump while_test_0
    .mark: while_end_0
    return
.end

.closure: Main::emit/2
    move %2 local %0 parameters
    move %3 local %1 parameters
    frame %2
    move %0 arguments %2 local
    move %1 arguments %3 local
    call %4 local Vm::op/2
    vpush *1 local %4 local
    return
.end

.function: Main::fibonacci/0
    allocate_registers %5 local
    vector %0 local
    ptr %1 local %0 local
    closure %2 local Main::emit/2
    capturemove %2 local %1 %1 local
    atom %3 local 'Push'
    integer %4 local 0
    frame %2
    move %0 arguments %3 local
    move %1 arguments %4 local
    call void %2 local
    atom %3 local 'Push'
    integer %4 local 1
    frame %2
    move %0 arguments %3 local
    move %1 arguments %4 local
    call void %2 local
    atom %3 local 'Dup'
    integer %4 local 0
    frame %2
    move %0 arguments %3 local
    move %1 arguments %4 local
    call void %2 local
    atom %3 local 'Print'
    integer %4 local 0
    frame %2
    move %0 arguments %3 local
    move %1 arguments %4 local
    call void %2 local
    atom %3 local 'Swap'
    integer %4 local 0
    frame %2
    move %0 arguments %3 local
    move %1 arguments %4 local
    call void %2 local
    atom %3 local 'Over'
    integer %4 local 0
    frame %2
    move %0 arguments %3 local
    move %1 arguments %4 local
    call void %2 local
    atom %3 local 'Add'
    integer %4 local 0
    frame %2
    move %0 arguments %3 local
    move %1 arguments %4 local
    call void %2 local
    atom %3 local 'Dup'
    integer %4 local 0
    frame %2
    move %0 arguments %3 local
    move %1 arguments %4 local
    call void %2 local
    atom %3 local 'Push'
    integer %4 local 30
    frame %2
    move %0 arguments %3 local
    move %1 arguments %4 local
    call void %2 local
    atom %3 local 'Jump_lt'
    integer %4 local 2
    frame %2
    move %0 arguments %3 local
    move %1 arguments %4 local
    call void %2 local
    atom %3 local 'Drop'
    integer %4 local 0
    frame %2
    move %0 arguments %3 local
    move %1 arguments %4 local
    call void %2 local
    return
.end

.block: main::try_0
    frame %1
    move %0 arguments %1 local
    call void Vm::run/1
    leave
.end

.block: main::catch_0
    draw %2 local
    exception_value %3 local %2 local
    text %2 local "stack underflow at instruction "
    echo %2 local
    print %3 local
    leave
.end

.function: main/0
    allocate_registers %4 local
    izero %1 global
    frame %0
    call %1 local Main::fibonacci/0
    frame %1
    copy %0 arguments %1 local
    call void Vm::run/1

    izero %2 local
    vpop void %1 local %2 local
    try
    catch "Stack_underflow" main::catch_0
    enter main::try_0
    izero %0 local
    return
.end
