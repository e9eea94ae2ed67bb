//! Each case of the rule `kernel-bug`, and the way round it that its finding advises.

use crate::common::*;

/// Asserts that there is one `kernel-bug` warning, at the start of `place`, and that it says `message`.
#[track_caller]
fn is_flagged(text: &str, place: &str, message: &str) {
    let before = &text[..text.rfind(place).unwrap()];
    let (line, column) =
        (before.matches('\n').count() + 1, before.len() - before.rfind('\n').unwrap());
    assert_eq!(bugs(text), [format!("a.asm:{line}:{column}: warning[kernel-bug]: {message}")]);
}

#[track_caller]
fn is_quiet(text: &str) {
    assert_eq!(bugs(text), NOTHING);
}

#[track_caller]
fn bugs(text: &str) -> Vec<String> {
    let report = Project::of(text).viua("check --format concise").exits(0).stdout;
    report.lines().filter(|line| line.contains("[kernel-bug]")).map(String::from).collect()
}

/// Lines that make a value in register 1 of `SET`, and point register 2 at it or into it.
const POINTINGS: [&str; 3] = [
    "izero %1 SET\nptr %2 local %1 SET",
    "vector %1 SET\nvpush %1 SET (izero %2 local) local\nvat %2 local %1 SET (izero %3 local) local",
    "struct %1 SET\natom %3 local 'key'\nstructinsert %1 SET %3 local (izero %2 local) local\n\
     structat %2 local %1 SET %3 local",
];

#[test]
fn a_pointer_into_a_static_or_a_global() {
    for pointing in POINTINGS {
        for set in ["static", "global"] {
            let message =
                format!("the kernel can abort at exit after a pointer into a {set} register");
            is_flagged(&program(4, &pointing.replace("SET", set)), &format!("%1 {set}"), &message);
        }
        is_quiet(&program(4, &pointing.replace("SET", "local")));
    }
}

#[test]
fn a_pointer_that_is_only_kept_in_a_static_is_harmless() {
    let lines = "vector %1 local\nvpush %1 local (izero %2 local) local\nptr %1 static %1 local\n\
        vat %2 local *1 static (izero %2 local) local";
    is_quiet(&program(3, lines));
}

#[test]
fn sending_a_value_that_was_pointed_into() {
    let message = "the kernel can abort after a value that was pointed into is sent";
    for pointing in POINTINGS {
        let sending = |lines: &str| {
            program(6, &format!("self %5 local\n{}\n{lines}", pointing.replace("SET", "local")))
        };
        is_flagged(&sending("send %5 local %1 local"), "%1 local", message);
        is_flagged(&sending("move %4 local %1 local\nsend %5 local %4 local"), "%4 local", message);
        is_quiet(&sending("copy %4 local %1 local\nsend %5 local %4 local"));
        is_quiet(&sending("izero %1 local\nsend %5 local %1 local"));
    }
}

/// A program that defers a function with these lines.
fn deferring(lines: &str) -> String {
    let main = program(1, "frame %0\ndefer tidy/0");
    format!("{main}{LIBRARY}.function: tidy/0\nallocate_registers %2 local\n{lines}\n.end\n")
}

#[test]
fn a_jump_before_the_first_call_of_a_deferred_function() {
    let message = "the kernel crashes on a jump in a deferred function that has made no call yet";
    for jump in ["jump done", "if %1 local done +1"] {
        let lines = format!("izero %1 local\n{jump}\nnop\n.mark: done\nreturn");
        is_flagged(&deferring(&lines), jump, message);
        is_quiet(&deferring(&format!("frame %0\ncall void answer/0\n{lines}")));
        is_quiet(&deferring(&lines).replace("defer", "call void"));
    }
    is_quiet(&deferring("return"));
}

#[test]
fn a_tail_call_from_a_deferred_function() {
    let message = "the kernel never makes a tail call from a deferred function";
    is_flagged(&deferring("frame %0\ntailcall answer/0"), "tailcall", message);
    is_quiet(&deferring("frame %0\ncall void answer/0\nreturn"));
}

/// A program whose register 1 holds the descriptor 1.
fn requesting(lines: &[&str]) -> String {
    program(6, &format!("integer %1 local 1\n{}", lines.join("\n")))
}

const WRITE: &str = "string %2 local \"a\"\nio_write %3 local %1 local %2 local";
const READ: &str = "integer %2 local 80\nio_read %3 local %1 local %2 local";
const WAIT: &str = "io_wait void %3 local infinity";

#[test]
fn a_request_that_is_never_waited_for() {
    let message = "the kernel can lose a request that is never waited for";
    for request in [WRITE, READ] {
        is_flagged(&requesting(&[request]), "io_", message);
        is_quiet(&requesting(&[request, WAIT]));
    }
    let ending = |lines: &str| {
        let request = WRITE.replace("%3", "%0");
        format!("{LIBRARY}.function: start/0\ninteger %1 local 1\n{request}\n{lines}\n.end\n")
    };
    is_flagged(&ending("frame %0\ntailcall answer/0"), "io_write", message);
    is_quiet(&ending("return"));
}

#[test]
fn a_request_that_is_destroyed_in_flight() {
    let message = "the kernel can lose a request that is destroyed while in flight";
    for destruction in ["delete %3 local", "izero %3 local"] {
        is_flagged(&requesting(&[WRITE, destruction]), destruction, message);
        is_quiet(&requesting(&[WRITE, WAIT, destruction]));
    }
}

#[test]
fn two_requests_in_flight_on_one_port() {
    let message = "the kernel confuses two requests in flight on one port";
    let both = |between: &str, port: &str| {
        let second = format!("string %2 local \"b\"\nio_write %4 local {port} local %2 local");
        requesting(&[WRITE, between, &second, "io_wait void %4 local infinity", WAIT])
    };
    is_flagged(&both("nop", "%1"), "io_write", message);
    is_flagged(&both("integer %5 local 1", "%5"), "io_write", message);
    is_quiet(&both("integer %5 local 2", "%5"));
    is_quiet(&both("integer %1 local 2", "%1"));
    is_quiet(&requesting(&[WRITE, WAIT, WRITE, WAIT]));
}

#[test]
fn a_native_function_that_always_crashes() {
    let calling = |function: &str| {
        let main = program(2, &format!("frame %0\ncall %1 local {function}\nprint %1 local"));
        format!(".import: [[dynamic]] std::random\n{main}")
    };
    for function in ["std::random::device::random/0", "std::random::device::urandom/0"] {
        is_flagged(&calling(function), function, "this function crashes the kernel");
    }
    is_quiet(&calling("std::random::random/0"));
}
