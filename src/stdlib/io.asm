; The standard streams, and files opened as a `native 'Fstream'`.
;
; An Fstream is not an I/O port, so `io_read` and `io_write` do not take one. It cannot be copied
; either: pass a pointer to it. The file is closed when the value is destroyed.

; Reads a line of standard input, and returns it without its line feed. At the end of the input
; it returns an empty string, just as it does for an empty line.
; viua: spec () -> string
.signature: std::io::stdin::getline/0

; Writes a value to standard output as `echo` would, with no line feed.
; viua: spec (any) -> nothing
.signature: std::io::stdout::write/1

; Writes a value to standard error, with no line feed.
; viua: spec (any) -> nothing
.signature: std::io::stderr::write/1

; Opens an existing file for both reading and writing. The path is the argument as `print` would
; show it, so a string or a text will do.
;
; This never throws. Test the result with `if`: it is false when the file could not be opened,
; which is also the case for a read-only file.
; viua: spec (any) -> native 'Fstream'
.signature: std::io::fstream::open/1

; Looks at the next byte of a file without consuming it. Because of a kernel bug the result has
; two bytes: 0x01, and then the byte, which is 0xff at the end of the file.
; viua: spec (pointer to native 'Fstream') -> string
.signature: std::io::fstream::peek/1

; Reads a line of a file, and returns it without its line feed. At the end of the file it returns
; an empty string, just as it does for an empty line.
; viua: spec (pointer to native 'Fstream') -> string
.signature: std::io::fstream::getline/1

; Reads a file up to a delimiter, and returns what came before it. The delimiter is the first
; byte of the second argument, as `print` would show it. An empty delimiter aborts the kernel.
; viua: spec (pointer to native 'Fstream', any) -> string
.signature: std::io::fstream::getline/2

; Reads the rest of a file. The kernel aborts if the file is not open, or if an earlier read
; tried to go past its end, as `getline/1` does on a last line that has no line feed.
; viua: spec (pointer to native 'Fstream') -> string
.signature: std::io::fstream::read/1

; Reads the given number of bytes from a file, or fewer if the file ends first. A negative number
; throws `Exception`.
; viua: spec (pointer to native 'Fstream', integer) -> string throws 'Exception'
.signature: std::io::fstream::read/2

; Writes a value to a file as `echo` would show it. Every call writes at the start of the file,
; over what is there, and the file is not truncated.
; viua: spec (pointer to native 'Fstream', any) -> nothing
.signature: std::io::fstream::write/2
