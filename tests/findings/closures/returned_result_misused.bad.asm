; A closure returned by a factory yields an integer, which the caller concatenates as text.

.closure: next_ticket/0
    .name: 1 last
    iinc %last local
    copy %0 local %last local
    return
.end

.function: make_dispenser/0
    allocate_registers %3 local
    .name: 1 last
    .name: 2 dispenser
    integer %last local 100
    closure %dispenser local next_ticket/0
    capturemove %dispenser local %1 %last local
    move %0 local %dispenser local
    return
.end

.function: main/0
    allocate_registers %4 local
    .name: 1 dispenser
    .name: 2 ticket
    .name: 3 label
    frame %0
    call %dispenser local make_dispenser/0
    frame %0
    call void %dispenser local
    frame %0
    call %ticket local %dispenser local
    text %label local "ticket "
    textconcat %label local %label local %ticket local ; error[type-mismatch]
    print %label local
    izero %0 local
    return
.end
