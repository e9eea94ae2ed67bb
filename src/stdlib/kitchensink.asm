; Pausing a process.

; Waits for a whole number of seconds. A float is rounded towards zero. For a shorter pause, use
; `receive` with a timeout.
; viua: spec (number) -> nothing
.signature: std::kitchensink::sleep/1
