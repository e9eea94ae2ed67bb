; Files opened as I/O ports, for `io_read` and `io_close`.

; Opens a file for reading only. The path is the argument as `print` would show it. It throws
; `IO_error` if the file cannot be opened. The file is closed when the port is destroyed.
; viua: spec (any) -> I/O port throws 'IO_error'
.signature: std::posix::io::open/1
