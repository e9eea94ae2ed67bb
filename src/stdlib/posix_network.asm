; TCP sockets over IPv4. A socket is an I/O port.
;
; When a system call fails, the function throws `Exception` with the name of the error, such as
; `ECONNREFUSED`, as its message.
;
; `bind`, `listen` and `accept` take a pointer to the socket. The others take the socket itself,
; which cannot be copied, so it must be moved into the call and is closed when the call returns.
; To keep a connection open, use `io_read` and `io_write` on it instead.

; Makes a TCP socket.
; viua: spec () -> I/O port throws 'Exception'
.signature: std::posix::network::socket/0

; Connects a socket to an address, such as `"127.0.0.1"`, and a port number. It throws
; `Misformatted_address` if the address is not in that form.
; viua: spec (I/O port, any, integer) -> nothing throws 'Errno', 'Exception', 'Misformatted_address'
.signature: std::posix::network::connect/3

; Binds a socket to a local address, such as `"127.0.0.1"`, and a port number, and returns the
; pointer that it was given. It throws `Misformatted_address` if the address is not in that form.
; viua: spec (pointer to I/O port, any, integer) -> pointer to I/O port throws 'Errno', 'Exception', 'Misformatted_address'
.signature: std::posix::network::bind/3

; Starts listening on a bound socket, and returns the pointer that it was given. The integer is
; how many connections may wait to be accepted.
; viua: spec (pointer to I/O port, integer) -> pointer to I/O port throws 'Exception'
.signature: std::posix::network::listen/2

; Waits for a connection to a listening socket, and returns a new socket for it. Reading from the
; new socket times out after 500 ms.
; viua: spec (pointer to I/O port) -> I/O port throws 'Exception'
.signature: std::posix::network::accept/1

; Sends a value as `echo` would show it, and returns the number of bytes that were sent.
; viua: spec (I/O port, any) -> integer throws 'Exception'
.signature: std::posix::network::write/2

; Receives up to 1,024 bytes. It throws `Eof` if the peer has closed the connection.
; viua: spec (I/O port) -> string throws 'Eof', 'Exception'
.signature: std::posix::network::read/1

; Receives up to the given number of bytes. It throws `Eof` if the peer has closed the
; connection, and `Eagain` or `Ewouldblock` if nothing arrives in time.
; viua: spec (I/O port, integer) -> string throws 'Eagain', 'Eof', 'Ewouldblock', 'Exception', 'Unknown_errno'
.signature: std::posix::network::recv/2

; Ends a connection in both directions.
; viua: spec (I/O port) -> nothing throws 'Exception'
.signature: std::posix::network::shutdown/1

; Closes a socket.
; viua: spec (I/O port) -> nothing throws 'Exception'
.signature: std::posix::network::close/1
