//! Devices, links, closed pipes, full disks and signals.

use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::common::*;

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

fn full_disk() -> Stdio {
    File::options().write(true).open("/dev/full").unwrap().into()
}

const PRINTERS: [(&str, &str); 8] = [
    (ASM, "--size a.asm"),
    (ASM, "--meta a.asm"),
    (VIUA, "check"),
    (VIUA, "check --format sarif"),
    (VIUA, "check --diff"),
    (VIUA, "explain"),
    (VIUA, "explain --all"),
    (VIUA, "completions bash"),
];

fn printing_project() -> Project {
    Project::of(&format!(".info: a \"1\"\n{}", CLEAN.replace("%0 local", "%0 local local")))
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let project = printing_project();
    for (program, args) in PRINTERS {
        let run = Run::of(project.command(program, args).stdout(closed_pipe())).exits(2);
        assert!(!run.stderr.contains("error"), "{args}: {}", run.stderr);
    }
    Run::of(project.command(ASM, "a.asm").stderr(closed_pipe())).exits(2);
    assert_eq!(project.names(), ["a.asm"]);
}

#[test]
fn a_full_disk_is_an_error() {
    let project = printing_project();
    for (program, args) in PRINTERS.into_iter().chain([(ASM, "-V"), (ASM, "-h"), (VIUA, "--help")])
    {
        Run::of(project.command(program, args).stdout(full_disk())).exits(2).says("No space left");
    }
    project.asm("a.asm -o /dev/full").exits(2).says("cannot write `/dev/full`: No space left");
    project.viua("check -o /dev/full").exits(2).says("cannot write `/dev/full`: No space left");
    Run::of(project.command(ASM, "a.asm").stderr(full_disk())).exits(2);
}

#[test]
fn the_null_device_stays_a_device() {
    let project = Project::of(CLEAN);
    project.asm("a.asm -o /dev/null").exits(0);
    assert!(fs::metadata("/dev/null").unwrap().file_type().is_char_device());
    assert_eq!(project.names(), ["a.asm"]);
}

#[test]
fn a_replaced_file_keeps_its_link_and_its_mode() {
    let project = Project::new(&[("a.asm", CLEAN), ("real", "old")]);
    fs::set_permissions(project.path("real"), Permissions::from_mode(0o750)).unwrap();
    symlink("real", project.path("a.out")).unwrap();
    project.asm("a.asm").exits(0);
    project.asm("a.asm -o new").exits(0);
    let mode = |name| fs::metadata(project.path(name)).unwrap().permissions().mode() & 0o777;
    assert!(project.path("a.out").is_symlink());
    assert_eq!(project.bytes("real"), project.bytes("new"));
    assert_eq!((mode("real"), mode("new")), (0o750, mode("a.asm")));
}

fn fixable() -> String {
    CLEAN.replace("%0 local", "%0 local local")
}

#[test]
fn a_fixed_file_keeps_its_owner() {
    let project = Project::of(&fixable());
    let owner = || fs::metadata(project.path("a.asm")).map(|it| (it.uid(), it.gid())).unwrap();
    // It stays ours unless we are root.
    let _ = chown(project.path("a.asm"), Some(1000), Some(1000));
    let before = owner();
    project.viua("check --fix").exits(0);
    assert_eq!((owner(), project.text("a.asm")), (before, CLEAN.into()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_cannot_be_fixed_keeps_its_findings() {
    // Not even root can replace a file that has no name.
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(fixable().as_bytes()).unwrap();
    let project = Project::new(&[]);
    let run = Run::of(project.command(VIUA, "check --fix --format json /dev/stdin").stdin(file));
    assert_eq!(run.findings(), ["/dev/stdin:3 warning misleading-literal"]);
    run.exits(2).says("cannot write").says("Checked 1 file: 0 errors, 1 warning. 1 fixable");
}

#[test]
fn a_search_takes_each_linked_file_once_and_skips_dangling_links() {
    let project = Project::new(&[("real/a.txt", WARNS), ("z.viua", WARNS)]);
    for (target, link) in
        [("real/a.txt", "a.asm"), ("me@host.1", ".#b.asm"), (".", "loop.asm"), ("z.viua", "c.asm")]
    {
        symlink(target, project.path(link)).unwrap();
    }
    let run = project.viua("check --format json").exits(0);
    assert_eq!(run.findings(), ["a.asm:4 warning final-halt", "z.viua:4 warning final-halt"]);
    project.viua("check .#b.asm").exits(2).says("cannot read `.#b.asm`");
}

/// A source whose module takes a while to write, and an old output.
fn large_project() -> Project {
    let line = format!("print (text %1 local \"{}\") local\n", "x".repeat(1 << 20));
    Project::new(&[("a.asm", &program(2, &line)), ("a.out", "old")])
}

#[test]
fn a_write_that_is_cut_short_leaves_no_trace() {
    let project = large_project();
    let script = "ulimit -c 0; ulimit -f 8; exec \"$0\" a.asm";
    let run = Run::of(project.command("/bin/sh", "-c").args([script, ASM]));
    assert_eq!(run.status, None, "the limit's signal should have ended it");
    assert_eq!(project.names(), ["a.asm", "a.out"]);
    assert_eq!(project.text("a.out"), "old");
}

#[test]
fn an_interrupt_while_writing_leaves_no_trace() {
    let project = large_project();
    let interrupt = |signal: Signal| {
        project.write("a.out", "old");
        let mut child = project.command(ASM, "a.asm").spawn().unwrap();
        // The third name is that of the temporary file.
        while child.try_wait().unwrap().is_none() {
            if project.names().len() > 2 {
                kill_process(Pid::from_child(&child), signal).unwrap();
                break;
            }
        }
        let status = child.wait().unwrap();
        assert!(status.success() || status.signal() == Some(signal.as_raw()), "{status}");
        assert_eq!(project.names(), ["a.asm", "a.out"]);
        project.bytes("a.out")
    };
    project.asm("a.asm").exits(0);
    let whole = project.bytes("a.out");
    // The signal can come too late to matter, so each is sent twice.
    for signal in [Signal::INT, Signal::TERM, Signal::HUP].repeat(2) {
        let left = interrupt(signal);
        assert!(left == b"old" || left == whole, "{} bytes were left", left.len());
    }
}

#[test]
fn a_dangling_output_link_is_followed() {
    let project = Project::new(&[("a.asm", CLEAN), ("bin/keep", "")]);
    symlink("bin/real", project.path("a.out")).unwrap();
    project.asm("a.asm").exits(0);
    assert!(project.path("a.out").is_symlink() && project.bytes("bin/real").starts_with(b"VIUA"));
}

#[test]
fn a_redirected_stream_is_written_to_and_not_replaced() {
    let project = Project::of(CLEAN);
    for (output, descriptor) in [("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/3", 3)] {
        project.write("log", "before\n");
        let check = format!("\"$0\" check --format json -o {output}");
        let script = format!("({check}; echo after >&{descriptor}) {descriptor}>>log");
        Run::of(project.command("/bin/sh", "-c").args([&script, VIUA])).exits(0);
        let log = project.text("log");
        assert!(log.starts_with("before\n[]\n") && log.ends_with("after\n"), "{output}: {log}");
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let project = large_project();
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" a.asm";
    let run = Run::of(project.command("/bin/sh", "-c").args([script, ASM]));
    run.exits(2).says("File too large");
    assert_eq!(project.text("a.out"), "old");
}

#[test]
fn a_process_that_cannot_start_threads_uses_its_own() {
    let project = Project::new(&[("a.asm", WARNS), ("b.asm", WARNS), ("c.asm", WARNS)]);
    let mut command = project.command(VIUA, "check --format json");
    // No system has room for a stack of this size, so every new thread is refused.
    command.env("RUST_MIN_STACK", (1_u64 << 60).to_string()).env("RAYON_NUM_THREADS", "4");
    assert_eq!(Run::of(&mut command).exits(0).findings().len(), 3);
}
