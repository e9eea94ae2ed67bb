; Other programs, directories and paths.
;
; A path or a command may be any value. It is read as `print` would show it, so both strings and
; texts work.

; Runs a shell command and waits for it. The result is the raw wait status, so a command that
; exits with status 1 gives 256.
; viua: spec (any) -> integer
.signature: std::os::system/1

; Runs a program with an empty environment, waits for it, and returns its standard output. The
; first element is the path of the program, which is not looked up in `PATH`, and the others are
; its arguments. The exit status is lost.
; viua: spec (vector of any) -> string
.signature: std::os::exec_pipe_stdout/1

; Lists a directory, in no particular order. Each `path` starts with the directory's own path.
; The kernel aborts if the directory cannot be read.
; viua: spec (any) -> vector of struct {path: string, is_directory: boolean, is_regular_file: boolean}
.signature: std::os::lsdir/1

; Simplifies a path without looking at the file system: `a/./b/../c` becomes `a/c`.
; viua: spec (any) -> string
.signature: std::os::fs::path::lexically_normal/1

; Returns the path that leads to the first argument from the second, without looking at the file
; system: `a/b` from `a/c` is `../b`. The result is empty if there is no such path.
; viua: spec (any, any) -> string
.signature: std::os::fs::path::lexically_relative/2
