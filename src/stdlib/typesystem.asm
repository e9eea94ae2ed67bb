; The type of a value at run time.

; Returns the kernel's name for the type of the value that a pointer points to, such as `Integer`,
; `Text` or `Vector`. For an exception, it returns the tag.
; viua: spec (pointer to any) -> string
.signature: std::typesystem::typeof/1
