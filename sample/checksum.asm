; CRC-8 (polynomial 0x07) of the bytes of "123456789", whose published check value is 0xf4.

; Shifts one byte through the checksum that the first argument points at.
.function: crc8::update/2
    allocate_registers %6 local
    .name: iota crc
    .name: iota byte
    .name: iota one
    .name: iota carry
    .name: iota rounds

    move %crc local %0 parameters
    move %byte local %1 parameters
    bitxor %0 local *crc local %byte local

    bits %byte local 0x07
    integer %one local 1
    integer %rounds local 8
    .mark: next_bit
    shl %carry local %0 local %one local
    if (integer_of_bits %carry local %carry local) local +1 shifted
    bitxor %0 local %0 local %byte local
    .mark: shifted
    idec %rounds local
    if %rounds local next_bit
    return
.end

.function: main/0
    allocate_registers %5 local
    .name: iota crc
    .name: iota byte
    .name: iota left
    .name: iota pointer

    bits %crc local 0b00000000
    bits %byte local 0x31
    integer %left local 9

    .mark: next_byte
    frame %2
    move %0 arguments (ptr %pointer local %crc local) local
    copy %1 arguments %byte local
    call %crc local crc8::update/2
    wrapincrement %byte local
    idec %left local
    if %left local next_byte

    print %crc local
    izero %0 local
    return
.end
