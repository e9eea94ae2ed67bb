; A supervised pool of processes that count the steps of Collatz sequences.
;
; Main hands each job to the next worker that is free. A worker given a number below 1 dies; its
; watchdog tells main, which starts another in its place. Results arrive in any order, so main
; files them by job and prints them at the end.
;
; A message is a struct with a `kind`:
;
;     to a worker   job (id, number), stop
;     to main       ready (worker), done (id, outcome), died (id, outcome)

.function: message/1
    allocate_registers %3 local
    .name: iota key
    .name: iota kind

    move %kind local %0 parameters
    struct %0 local
    structinsert %0 local (atom %key local 'kind') local %kind local
    return
.end

; Whether the message that the first argument points at is of this kind.
.function: is_kind/2
    allocate_registers %4 local
    .name: iota message
    .name: iota wanted
    .name: iota kind

    move %message local %0 parameters
    move %wanted local %1 parameters
    structat %kind local *message local (atom %kind local 'kind') local
    atomeq %0 local *kind local %wanted local
    return
.end

; Sends main the outcome of the current job. Global 1 is main, and global 2 the job's id.
.function: report/2
    allocate_registers %3 local
    .name: iota message
    .name: iota key

    frame ^[(move %0 arguments %0 parameters)]
    call %message local message/1
    structinsert %message local (atom %key local 'id') local %2 global
    structinsert %message local (atom %key local 'outcome') local %1 parameters
    send %1 global %message local
    return
.end

; How many steps lead from a number to 1.
.function: collatz/1
    allocate_registers %6 local
    .name: 0 steps
    .name: iota n
    .name: iota one
    .name: iota two
    .name: iota half
    .name: iota test

    move %n local %0 parameters
    integer %one local 1
    integer %two local 2
    izero %steps local
    if (gte %test local %n local %one local) local next
    atom %test local 'Out_of_domain'
    throw (exception %test local %test local %n local) local

    .mark: next
    if (eq %test local %n local %one local) local done
    iinc %steps local
    div %half local %n local %two local
    mul %test local %half local %two local
    if (eq %test local %test local %n local) local even

    add %half local %n local %n local
    add %n local %n local %half local
    iinc %n local
    jump next

    .mark: even
    move %n local %half local
    jump next

    .mark: done
    return
.end

; Takes over a worker that has died. The process, and so its globals, are still the same.
.function: worker::last_words/1
    allocate_registers %4 local
    .name: iota death
    .name: iota cause
    .name: iota kind

    move %death local %0 parameters
    structremove %cause local %death local (atom %cause local 'exception') local
    exception_tag %cause local %cause local
    atom %kind local 'died'
    frame ^[(move %iota arguments %kind local) (move %iota arguments %cause local)]
    call void report/2
    return
.end

.function: worker/1
    allocate_registers %4 local
    .name: iota message
    .name: iota key
    .name: iota value

    move %1 global %0 parameters
    frame %1
    watchdog worker::last_words/1

    .mark: serve
    frame ^[(move %0 arguments (atom %key local 'ready') local)]
    call %message local message/1
    structinsert %message local (atom %key local 'worker') local (self %value local) local
    send %1 global %message local

    receive %message local infinity
    ptr %value local %message local
    frame ^[(move %iota arguments %value local) (move %iota arguments (atom %key local 'stop') local)]
    if (call %value local is_kind/2) local stop

    structremove %2 global %message local (atom %key local 'id') local
    structremove %value local %message local (atom %key local 'number') local
    frame ^[(move %0 arguments %value local)]
    call %value local collatz/1
    frame ^[(move %iota arguments (atom %key local 'done') local) (move %iota arguments %value local)]
    call void report/2
    jump serve

    .mark: stop
    return
.end

.function: pool::hire/0
    allocate_registers %2 local
    .name: iota employer

    frame ^[(move %0 arguments (self %employer local) local)]
    process void worker/1
    return
.end

; Gives a worker the last of the numbers that `queue` points at. Returns whether there was one.
.function: pool::assign/2
    allocate_registers %6 local
    .name: iota queue
    .name: iota worker
    .name: iota message
    .name: iota key
    .name: iota value

    move %queue local %0 parameters
    move %worker local %1 parameters
    vlen %0 local *queue local
    if %0 local has_work

    frame ^[(move %0 arguments (atom %key local 'stop') local)]
    send %worker local (call %message local message/1) local
    return

    .mark: has_work
    frame ^[(move %0 arguments (atom %key local 'job') local)]
    call %message local message/1
    vpop %value local *queue local void
    structinsert %message local (atom %key local 'number') local %value local
    vlen %value local *queue local
    structinsert %message local (atom %key local 'id') local %value local
    send %worker local %message local
    return
.end

; Runs every job on `workers` processes, and gives the outcomes in the order of the jobs.
.function: pool::run/2
    allocate_registers %8 local
    .name: 0 outcomes
    .name: iota queue
    .name: iota workers
    .name: iota message
    .name: iota pointer
    .name: iota key
    .name: iota value
    .name: iota count

    ; Each number holds the place of its outcome until that arrives.
    move %queue local %0 parameters
    copy %outcomes local %queue local

    move %workers local %1 parameters
    copy %count local %workers local
    .mark: hire
    frame %0
    call void pool::hire/0
    idec %count local
    if %count local hire

    .mark: next
    receive %message local infinity
    ptr %pointer local %message local
    frame ^[(copy %iota arguments %pointer local) (move %iota arguments (atom %key local 'ready') local)]
    if (call %value local is_kind/2) local ready

    structremove %count local %message local (atom %key local 'id') local
    structremove %value local %message local (atom %key local 'outcome') local
    vinsert %outcomes local %value local %count local
    iinc %count local
    vpop void %outcomes local %count local

    frame ^[(move %iota arguments %pointer local) (move %iota arguments (atom %key local 'died') local)]
    if (call %value local is_kind/2) local +1 next
    frame %0
    call void pool::hire/0
    jump next

    .mark: ready
    structremove %value local %message local (atom %key local 'worker') local
    ptr %pointer local %queue local
    frame ^[(move %iota arguments %pointer local) (move %iota arguments %value local)]
    if (call %value local pool::assign/2) local next
    idec %workers local
    if %workers local next
    return
.end

.function: main/0
    allocate_registers %8 local
    .name: iota numbers

    integer %2 local 27
    integer %3 local 0
    integer %4 local 97
    integer %5 local -5
    integer %6 local 871
    print (vector %numbers local %2 local %5) local

    frame ^[(move %iota arguments %numbers local) (move %iota arguments (integer %2 local 3) local)]
    print (call %numbers local pool::run/2) local

    izero %0 local
    return
.end
