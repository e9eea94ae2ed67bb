; Random numbers from the operating system. They cannot be seeded.
;
; Each function throws `Exception` if the system's random device cannot be opened.

; Returns a random float from 0 to 1.
; viua: spec () -> float throws 'Exception'
.signature: std::random::random/0

; Returns a random integer that is at least the first argument and less than the second.
; viua: spec (integer, integer) -> integer throws 'Exception'
.signature: std::random::randint/2

; Crashes the kernel of Viua v0.13.0, so use `std::random::randint/2` instead. It is meant to
; return a signed 32-bit integer from `/dev/random`.
; viua: spec () -> integer throws 'Exception'
.signature: std::random::device::random/0

; Crashes the kernel of Viua v0.13.0, so use `std::random::randint/2` instead. It is meant to
; return a signed 32-bit integer from `/dev/urandom`.
; viua: spec () -> integer throws 'Exception'
.signature: std::random::device::urandom/0
