; After the mistake, a recursion walks a tree of which nothing is known. It must still be checked in full.
.function: Glob::ends/3
    allocate_registers %44 local
    move %1 local %0 parameters
    move %2 local %1 parameters
    move %3 local %2 parameters
    vector %4 local
    atom %6 local 'kind'
    structat %5 local *1 local %6 local
    atom %7 local 'Char'
    atomeq %7 local *5 local %7 local
    if %7 local case_0_0 next_0_0
    .mark: case_0_0
    atom %9 local 'sign'
    structat %8 local *1 local %9 local
    textlength %10 local %2 local
    lt %11 local %3 local %10 local
    if %11 local if_then_1 if_end_1
    .mark: if_then_1
    textat %12 local %2 local %3 local
    texteq %13 local %12 local *8 local
    if %13 local if_then_2 if_end_2
    .mark: if_then_2
    integer %14 local 1
    add %15 local %3 local %14 local
    vpush %4 local %15 local
    .mark: if_end_2
    .mark: if_end_1
    jump match_end_0
    .mark: next_0_0
    float %16 local 2.5
    atomeq %16 local *5 local %16 local ; error[type-mismatch]
    if %16 local case_0_1 next_0_1
    .mark: case_0_1
    atom %18 local 'first'
    structat %17 local *1 local %18 local
    atom %20 local 'second'
    structat %19 local *1 local %20 local
    frame %3
    copy %0 arguments %17 local
    copy %1 arguments %2 local
    copy %2 arguments %3 local
    call %21 local Glob::ends/3
    izero %22 local
    vlen %23 local %21 local
    .mark: loop_3
    lt %24 local %22 local %23 local
    if %24 local loop_body_3 loop_end_3
    .mark: loop_body_3
    vat %25 local %21 local %22 local
    frame %3
    copy %0 arguments %19 local
    copy %1 arguments %2 local
    copy %2 arguments *25 local
    call %26 local Glob::ends/3
    izero %27 local
    vlen %28 local %26 local
    .mark: loop_4
    lt %29 local %27 local %28 local
    if %29 local loop_body_4 loop_end_4
    .mark: loop_body_4
    vat %30 local %26 local %27 local
    copy %31 local *30 local
    vpush %4 local %31 local
    iinc %27 local
    jump loop_4
    .mark: loop_end_4
    iinc %22 local
    jump loop_3
    .mark: loop_end_3
    jump match_end_0
    .mark: next_0_1
    atom %33 local 'item'
    structat %32 local *1 local %33 local
    copy %34 local %3 local
    vpush %4 local %34 local
    frame %3
    copy %0 arguments %32 local
    copy %1 arguments %2 local
    copy %2 arguments %3 local
    call %35 local Glob::ends/3
    izero %36 local
    vlen %37 local %35 local
    .mark: loop_5
    lt %38 local %36 local %37 local
    if %38 local loop_body_5 loop_end_5
    .mark: loop_body_5
    vat %25 local %35 local %36 local
    frame %3
    copy %0 arguments %1 local
    copy %1 arguments %2 local
    copy %2 arguments *25 local
    call %39 local Glob::ends/3
    izero %40 local
    vlen %41 local %39 local
    .mark: loop_6
    lt %42 local %40 local %41 local
    if %42 local loop_body_6 loop_end_6
    .mark: loop_body_6
    vat %30 local %39 local %40 local
    copy %43 local *30 local
    vpush %4 local %43 local
    iinc %40 local
    jump loop_6
    .mark: loop_end_6
    iinc %36 local
    jump loop_5
    .mark: loop_end_5
    .mark: match_end_0
    move %0 local %4 local
    return
.end

.function: Glob::char/1
    allocate_registers %5 local
    move %1 local %0 parameters
    struct %0 local
    atom %2 local 'Char'
    atom %3 local 'kind'
    structinsert %0 local %3 local %2 local
    atom %4 local 'sign'
    structinsert %0 local %4 local %1 local
    return
.end

.function: main/0
    allocate_registers %28 local
    text %2 local "a"
    frame %1
    move %0 arguments %2 local
    call %3 local Glob::char/1
    struct %4 local
    atom %5 local 'Many'
    atom %6 local 'kind'
    structinsert %4 local %6 local %5 local
    atom %7 local 'item'
    structinsert %4 local %7 local %3 local
    text %8 local "b"
    frame %1
    move %0 arguments %8 local
    call %9 local Glob::char/1
    struct %1 local
    atom %10 local 'Then'
    atom %11 local 'kind'
    structinsert %1 local %11 local %10 local
    atom %12 local 'first'
    structinsert %1 local %12 local %4 local
    atom %13 local 'second'
    structinsert %1 local %13 local %9 local
    vector %14 local
    text %15 local "aab"
    vpush %14 local %15 local
    text %16 local "ba"
    vpush %14 local %16 local
    text %17 local "aa"
    vpush %14 local %17 local
    izero %18 local
    vlen %19 local %14 local
    .mark: loop_0
    lt %20 local %18 local %19 local
    if %20 local loop_body_0 loop_end_0
    .mark: loop_body_0
    vat %21 local %14 local %18 local
    ptr %23 local %1 local
    integer %24 local 0
    frame %3
    move %0 arguments %23 local
    copy %1 arguments *21 local
    move %2 arguments %24 local
    call %22 local Glob::ends/3
    if %22 local if_then_1 if_end_1
    .mark: if_then_1
    integer %25 local 0
    vpop %26 local %22 local void
    textsub %27 local *21 local %25 local %26 local
    print %27 local
    .mark: if_end_1
    iinc %18 local
    jump loop_0
    .mark: loop_end_0
    izero %0 local
    return
.end
