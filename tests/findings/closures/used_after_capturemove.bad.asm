; A vector is moved into a closure and then extended by its former owner.

.closure: count_jobs/0
    .name: 1 jobs
    .name: 2 size
    vlen %size local %jobs local
    print %size local
    return
.end

.function: main/0
    allocate_registers %4 local
    .name: 1 jobs
    .name: 2 counter
    .name: 3 job
    vector %jobs local
    closure %counter local count_jobs/0
    capturemove %counter local %1 %jobs local
    atom %job local 'backup'
    vpush %jobs local %job local ; error[empty-register]
    frame %0
    call void %counter local
    izero %0 local
    return
.end
