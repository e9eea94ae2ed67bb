; The edges of every kind of literal. Never run.

.function: main/1
    allocate_registers %65535 local
    integer %1 local 2147483647
    integer %1 local -2147483648
    integer %65534 local 007
    float %1 local -0.0
    float %1 local 0.1
    float %1 local 5
    float %1 local 0x10
    float %1 local 123456789012345678901234567890.5
    float %1 local inf
    float %1 local nan
    bits %1 local 0b0
    bits %1 local 0b000000001
    bits %1 local 0o777
    bits %1 local 0x0f
    bits %1 local 0x0123456789abcdef0123456789abcdef01234567
    bitset %1 local %2 local false
    receive void 0ms
    receive void 1500ms
    receive void 3s
    receive void 2147483647ms
    receive void infinity
    string %1 local ""
    string %1 local 'say "when"'
    string %1 local "it's \"quoted\" \\"
    string %1 local "\x00\xff\101 ; -- not a comment"
    text %1 local "zażółć 🙂"
    text %1 local "two
lines"
    atom %1 local ''
    atom %1 local "it's"
    izero %0 local
    return
.end
