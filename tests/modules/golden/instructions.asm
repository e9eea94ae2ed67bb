; Every instruction that the kernel implements, in full and then with operands, sets and access
; modes varied. It is only assembled, never run.

.block: b
    leave
.end

.function: f/0
    allocate_registers %1 local
    return
.end

.function: main/0
    allocate_registers %9 local
    izero %1 local
    izero @1
    integer %1 local -70000
    integer @1 local -70000
    iinc %1 local
    iinc *1 local
    idec %1 local
    idec *1 global
    float %1 local 2.5
    itof %1 local %2 local
    itof @1 local *2 local
    ftoi %1 local %2 local
    ftoi %1 @2
    stoi %1 local %2 local
    stoi @1 static %2 static
    stof %1 local %2 local
    stof %1 global @2 global
    add %1 local %2 local %3 local
    add %1 global *3 global
    sub %1 local %2 local %3 local
    sub %1 static *2 static @3 static
    mul %1 local %2 local %3 local
    mul %1 %3
    div %1 local %2 local %3 local
    div @1 global %3
    lt %1 local %2 local %3 local
    lt %1 static *3
    lte %1 local %2 local %3 local
    lte %1 local *3
    gt %1 local %2 local %3 local
    gt %1 static @2 global *3 global
    gte %1 local %2 local %3 local
    gte %1 *2 global %3 local
    eq %1 local %2 local %3 local
    eq %1 global @2 *3 static
    string %1 local "s\n"
    string %1 static
    streq %1 local %2 local %3 local
    streq @1 global @2 static *3 global
    text %1 local "t"
    text @1 *2
    texteq %1 local %2 local %3 local
    texteq %1 @2 static *3 static
    textat %1 local %2 local %3 local
    textsub %1 local %2 local %3 local %4 local
    textsub %1 local @2 local @3 global @4 local
    textlength %1 local %2 local
    textlength @1 local @2 local
    textcommonprefix %1 local %2 local %3 local
    textcommonprefix %1 global @2 static *3 static
    textcommonsuffix %1 local %2 local %3 local
    textcommonsuffix @1 static %2 static %3 local
    textconcat %1 local %2 local %3 local
    textconcat @1 global %2 local *3 global
    atom %1 local 'a'
    atom %1 'a'
    atomeq %1 local %2 local %3 local
    atomeq @1 local *2 static @3 static
    not %1 local %2 local
    not %1 %2 local
    and %1 local %2 local %3 local
    and @1 %2 static *3
    or %1 local %2 local %3 local
    or %1 global @2 global @3 static
    vector %1 local %2 local %2
    vector %1 local %2 global %2
    vinsert %1 local %2 local %3 local
    vinsert *1 %2 void
    vpush %1 local %2 local
    vpush @1 %2 static
    vpop %1 local %2 local %3 local
    vpop @1 local *2 local @3 local
    vat %1 local %2 local %3 local
    vat %1 local @2 static @3 global
    vlen %1 local %2 local
    vlen %1 local @2 static
    struct %1 local
    struct @1
    structinsert %1 local %2 local %3 local
    structinsert %1 static *2 *3 static
    structremove %1 local %2 local %3 local
    structremove %1 @2 *3
    structat %1 local %2 local %3 local
    structat %1 local %2 static *3
    structkeys %1 local %2 local
    structkeys @1 global *2 local
    bits %1 local 0x1ff
    bits %1 static 0x1ff
    bits_of_integer %1 local %2 local
    integer_of_bits %1 local %2 local
    integer_of_bits @1 global *2 global
    bitand %1 local %2 local %3 local
    bitor %1 local %2 local %3 local
    bitor %1 static @2 static %3 static
    bitxor %1 local %2 local %3 local
    bitxor %1 local *2 global *3 global
    bitnot %1 local %2 local
    bitat %1 local %2 local %3 local
    bitat @1 global %2 global %3 global
    bitset %1 local %2 local true
    bitset %1 local *2 local @3 static
    shl %1 local %2 local %3 local
    shr %1 local %2 local %3 local
    ashl %1 local %2 local %3 local
    ashl void *2 global *3 global
    ashr %1 local %2 local %3 local
    rol %1 local %2 local
    rol *1 global %2 local
    ror %1 local %2 local
    ror @1 global %2 local
    wrapincrement %1 local
    wrapincrement *1 static
    wrapdecrement %1 local
    wrapdecrement @1 static
    wrapadd %1 local %2 local %3 local
    wrapadd %1 local %2 global %3 local
    wrapsub %1 local %2 local %3 local
    wrapmul %1 local %2 local %3 local
    wrapmul @1 static @2 global @3 static
    wrapdiv %1 local %2 local %3 local
    checkedsincrement %1 local
    checkedsincrement *1 static
    checkedsdecrement %1 local
    checkedsadd %1 local %2 local %3 local
    checkedssub %1 local %2 local %3 local
    checkedsmul %1 local %2 local %3 local
    checkedsdiv %1 local %2 local %3 local
    checkedsdiv @1 global %2 static %3 global
    saturatingsincrement %1 local
    saturatingsdecrement %1 local
    saturatingsdecrement %1 static
    saturatingsadd %1 local %2 local %3 local
    saturatingssub %1 local %2 local %3 local
    saturatingssub %1 global %2 global @3 global
    saturatingsmul %1 local %2 local %3 local
    saturatingsmul %1 global @2 global @3 static
    saturatingsdiv %1 local %2 local %3 local
    move %1 local %2 local
    move void %2 static
    copy %1 local %2 local
    copy %1 global %2 static
    swap %1 local %2 local
    swap @1 global %2 global
    delete %1 local
    delete %1 global
    isnull %1 local %2 local
    isnull %1 global @2 global
    ptr %1 local %2 local
    ptr %1 static %2 local
    ptrlive %1 local %2 local
    ptrlive %1 global *2 global
    nop
    frame %0
    call %1 local f/0
    frame %0
    call %1 f/0
    frame %0
    tailcall f/0
    frame %0
    defer f/0
    frame %0
    defer *1 global
    function %1 local f/0
    function @1 static f/0
    closure %1 local f/0
    closure @1 local f/0
    capture %1 local %3 %3 local
    capture %1 %3 %3
    capturecopy %1 local %3 %3 local
    capturecopy %1 global %3 @3 global
    capturemove %1 local %3 %3 local
    capturemove %1 local %3
    import a::b
    try
    catch "Tag" b
    enter b
    throw %1 local
    throw @1
    draw %1 local
    exception %1 local %2 local %3 local
    exception_tag %1 local %2 local
    exception_value %1 local %2 local
    frame %0
    process %1 local f/0
    self %1 local
    self @1 global
    pideq %1 local %2 local %3 local
    join %1 local %2 local 15ms
    join %1 local *2 15ms
    send %1 local %2 local
    send @1 global @2
    receive %1 local 15ms
    receive %1 global 15ms
    frame %0
    watchdog f/0
    print %1 local
    print %1 static
    echo %1 local
    echo @1 local
    io_read %1 local %2 local %3 local
    io_write %1 local %2 local %3 local
    io_write @1 local @2 local %3 local
    io_close %1 local %2 local
    io_wait %1 local %2 local 15ms
    io_cancel %1 local
    if %1 local +2 +1
    jump +2
    halt
    izero %0 local
    return
.end
