; Reading files, with the native module `std::io`.

.import: [[dynamic]] std::io

; viua: type Reply = struct {tag: atom 'ok', contents: text} or struct {tag: atom 'error', reason: text}

; Reads a whole file.
; viua: spec (string) -> Reply
.function: file::read/1
    allocate_registers %5 local
    .name: 0 reply
    .name: iota path
    .name: iota stream
    .name: iota key
    .name: iota value

    move %path local %0 parameters
    struct %reply local
    frame ^[(copy %0 arguments %path local)]
    call %stream local std::io::fstream::open/1
    if %stream local +1 failed

    frame ^[(move %0 arguments (ptr %value local %stream local) local)]
    call %value local std::io::fstream::read/1
    text %value local %value local
    structinsert %reply local (atom %key local 'contents') local %value local
    structinsert %reply local (atom %key local 'tag') local (atom %value local 'ok') local
    return

    .mark: failed
    text %value local "cannot open "
    textconcat %value local %value local (text %path local %path local) local
    structinsert %reply local (atom %key local 'reason') local %value local
    structinsert %reply local (atom %key local 'tag') local (atom %value local 'error') local
    return
.end
