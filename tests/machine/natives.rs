//! The standard library's native functions, under `viua run` and `viua explore`.
//!
//! With `VIUA_TEST_KERNEL` and `VIUA_TEST_STDLIB` set to a kernel and the folder of its modules,
//! each program that runs here must print the same there.

use std::collections::BTreeSet;

use crate::common::{Project, Run};

/// A program whose main has these lines, with `;` between them. The line `%1 = f/2 %2, %3` calls a
/// function with copies of its arguments, and `%1 = f/1 "x"` with a string.
fn program(modules: &str, lines: &str) -> String {
    let mut called = BTreeSet::new();
    let mut expand = |line: &str| {
        let Some((target, call)) = line.split_once(" = ") else { return format!("{line}\n") };
        let (function, arguments) = call.split_once(' ').unwrap_or((call, ""));
        called.insert(format!(".signature: {function}\n"));
        let arguments: Vec<_> = arguments.split(", ").filter(|it| !it.is_empty()).collect();
        let mut text = format!("frame %{}\n", arguments.len());
        for (slot, argument) in arguments.into_iter().enumerate() {
            text += &match argument.starts_with('%') {
                true => format!("copy %{slot} arguments {argument} local\n"),
                false => format!("move %{slot} arguments (string %7 local {argument}) local\n"),
            };
        }
        format!("{text}call {target}{} {function}\n", if target == "void" { "" } else { " local" })
    };
    let code: String = lines.split(';').map(|line| expand(line.trim())).collect();
    let imports = modules.split(' ').map(|module| format!(".import: [[dynamic]] {module}\n"));
    imports.chain(called).collect::<String>()
        + &format!(
            ".function: main/0\nallocate_registers %8 local\n{code}izero %0 local\nreturn\n.end\n"
        )
}

const NOTES: &str = "first\nsecond,third\r\nlast";

fn project(modules: &str, lines: &str) -> Project {
    Project::new(&[("a.asm", &program(modules, lines)), ("d/notes", NOTES)])
}

#[track_caller]
fn output(modules: &str, lines: &str, input: &str) -> String {
    let printed = project(modules, lines).piped("run --no-sa a.asm", input).quietly();
    if let [Ok(kernel), Ok(stdlib)] = ["VIUA_TEST_KERNEL", "VIUA_TEST_STDLIB"].map(std::env::var) {
        let project = project(modules, lines);
        project.asm("--no-sa a.asm").exits(0);
        let mut command = assert_cmd::Command::from_std(project.command(&kernel, "a.out"));
        let run = command.env("VIUA_LIBRARY_PATH", stdlib).write_stdin(input).output().unwrap();
        assert_eq!(Run::from(run).quietly(), printed, "on the kernel");
    }
    printed
}

#[track_caller]
fn failure(modules: &str, lines: &str) -> String {
    let run = project(modules, lines).viua("run --no-sa a.asm").exits(1);
    run.stderr
        .lines()
        .next()
        .unwrap()
        .replace("error: uncaught ", "")
        .replace(" in process 0 (main/0)", "")
}

const OPEN: &str = r#"%1 = std::io::fstream::open/1 "d/notes"; ptr %2 local %1 local"#;

#[test]
fn standard_input_is_read_by_lines() {
    let line = "%1 = std::io::stdin::getline/0; void = std::io::stdout::write/1 %1; echo (text %1 local \"|\") local";
    let long = "x".repeat(100_000);
    let printed = output("std::io", &[line; 5].join(";"), &format!("a\r\n\n{long}\nb"));
    assert_eq!(printed, format!("a\r||{long}|b||"));
}

#[test]
fn a_file_is_read_in_pieces() {
    let reads = [
        "getline/1 %2",
        "peek/1 %2",
        "getline/2 %2, \",!\"",
        "read/2 %2, %4",
        "read/1 %2",
        "getline/1 %2",
    ];
    let reads =
        reads.map(|read| format!("%3 = std::io::fstream::{read}; print %3 local")).join(";");
    let lines = format!("{OPEN}; print %1 local; integer %4 local 3; {reads}");
    assert_eq!(output("std::io", &lines, ""), "Fstream\nfirst\n\x01s\nsecond\nthi\nrd\r\nlast\n\n");
}

#[test]
fn a_write_goes_to_the_start_of_the_file() {
    let lines = format!(
        r#"{OPEN}; %3 = std::io::fstream::getline/1 %2; void = std::io::fstream::write/2 %2, "FI";
        %3 = std::io::fstream::getline/1 %2; print %3 local"#
    );
    assert_eq!(output("std::io", &lines, ""), "rst\n");
    let project = project("std::io", &lines);
    project.viua("run a.asm").exits(0);
    assert_eq!(project.text("d/notes"), NOTES.replace("fi", "FI"));
}

#[test]
fn a_file_that_does_not_open_is_false_and_empty() {
    let lines = OPEN.replace("d/notes", "absent")
        + "; print (not %3 local %1 local) local; %3 = std::io::fstream::getline/1 %2; print %3 local";
    assert_eq!(output("Std::Io", &lines, ""), "true\n\n");
}

#[test]
fn a_port_is_read_and_closed_by_requests() {
    let wait = "print (io_wait %3 local %2 local infinity) local";
    let lines = format!(
        r#"%1 = std::posix::io::open/1 "d/notes"; io_read %2 local %1 local (integer %3 local 5) local;
        {wait}; io_close %2 local %1 local; {wait}"#
    );
    assert_eq!(output("std::posix::io", &lines, ""), "first\ntrue\n");
    let again = format!("{lines}; io_read %2 local %1 local (integer %3 local 5) local; {wait}");
    assert_eq!(failure("std::posix::io", &again), "Integer: 9");
    assert_eq!(
        failure("std::posix::io", &lines.replace("d/notes", "absent")),
        "IO_error: unknown errno: 2"
    );
}

#[test]
#[cfg(unix)]
fn commands_are_run() {
    let shell = r#"%1 = std::os::system/1 "echo 2 && exit 3"; print %1 local"#;
    assert_eq!(output("std::os", shell, ""), "2\n768\n");
    let program = r#"vector %2 local; vpush %2 local (string %3 local "/bin/echo") local;
        vpush %2 local (integer %3 local 4) local; %1 = std::os::exec_pipe_stdout/1 %2; echo %1 local"#;
    assert_eq!(output("std::os", program, ""), "4\n");
    assert_eq!(output("std::os", &program.replace("/bin/echo", "echo"), ""), "");

    let after_print = project("std::os", &format!("print (izero %1 local) local; {shell}"));
    assert_eq!(after_print.viua("run --no-sa a.asm").quietly(), "0\n2\n768\n");
}

#[test]
#[cfg(unix)]
fn directories_are_listed() {
    let lines = r#"%1 = std::os::lsdir/1 "d"; print %1 local"#;
    let entry = "[{'is_directory': false, 'is_regular_file': true, 'path': b\"d/notes\"}]\n";
    assert_eq!(output("std::os", lines, ""), entry);
    let missing = failure("std::os", &lines.replace("\"d\"", "\"e\""));
    assert!(missing.starts_with("Exception: std::os::lsdir/1 failed"), "{missing}");
}

#[test]
fn paths_are_worked_out_without_the_file_system() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut path = || {
        let pieces = ["a", "b", "/", "/", "/a/", "/..", "../", "./", "/."];
        (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>()
    };
    let mut pairs = vec![("a/./b/../c".to_owned(), "a/d".to_owned())];
    pairs.extend((0..100).map(|_| (path(), path())));
    let lines = pairs.iter().map(|(path, base)| {
        format!(
            r#"%1 = std::os::fs::path::lexically_normal/1 "{path}"; print %1 local;
            %1 = std::os::fs::path::lexically_relative/2 "{path}", "{base}"; print %1 local"#
        )
    });
    let printed = output("std::os", &lines.collect::<Vec<_>>().join(";"), "");
    assert!(
        printed.starts_with("a/c\n.././b/../c\n") && printed.lines().count() == 202,
        "{printed}"
    );
}

#[test]
fn types_have_the_names_that_the_kernel_gives() {
    let values = ["izero %1 local", "text %1 local \"\"", "vector %1 local", "self %1 local", OPEN];
    let name = "ptr %2 local %1 local; %3 = std::typesystem::typeof/1 %2; print %3 local";
    let lines = values.map(|value| format!("{value}; {name}")).join(";");
    assert_eq!(
        output("std::typesystem std::io", &lines, ""),
        "Integer\nText\nVector\nProcess\nFstream\n"
    );
}

const DICE: &str = "integer %1 local -2; integer %2 local 2; integer %4 local 200; .mark: again;
    %3 = std::random::randint/2 %1, %2; print %3 local; idec %4 local; if %4 local again +1";

#[test]
fn random_integers_cover_their_range_and_differ_between_runs() {
    let project = project("std::random", DICE);
    let [first, second] = [(); 2].map(|()| project.viua("run --no-sa a.asm").quietly());
    assert_eq!(first.lines().collect::<BTreeSet<_>>(), ["-2", "-1", "0", "1"].into());
    assert_ne!(first, second);
    let [first, second] =
        [(); 2].map(|()| project.viua("run --replay first --no-sa a.asm").quietly());
    assert_eq!(first, second);
}

#[test]
fn a_native_function_that_waits_holds_up_no_other_process() {
    let lines = "frame %0; process void other/0; integer %1 local 1;
        void = std::kitchensink::sleep/1 %1; print %1 local";
    let other = ".function: other/0\nprint (integer %1 local 2) local\nreturn\n.end\n";
    let program = crate::compile(&(program("std::kitchensink", lines) + other));
    let mut host = viua_asm::machine::MemoryHost::default();
    viua_asm::machine::run(&program, &[], &mut host, None).unwrap();
    assert_eq!(host.output, b"2\n1\n");
}

#[test]
fn misuse_raises_an_exception() {
    let write = "std::io::stdout::write/1";
    let cases = [
        (format!("%1 = {write} \"\""), "external function did not set return register"),
        (
            format!("void = {write} \"\"; frame %1; tailcall {write}"),
            "tail call to non-native function",
        ),
        (format!("{OPEN}; copy %3 local %1 local"), "Fstream is not copyable"),
        (format!("{OPEN}; delete %1 local; %3 = std::io::fstream::read/1 %2"), "Expired_pointer"),
        (
            format!(
                "{OPEN}; izero %1 local; ptr %2 local %1 local; %3 = std::io::fstream::read/1 %2"
            ),
            "expected 'Fstream' but got 'Integer'",
        ),
        (format!("{OPEN}; %3 = std::io::fstream::getline/2 %2, \"\""), "the delimiter is empty"),
    ];
    for (lines, expected) in cases {
        let failure = failure("std::io", &lines);
        assert!(failure.contains(expected), "{lines}: {failure}");
    }
}

#[test]
fn the_network_module_is_refused_before_anything_runs() {
    let project = project("std::posix::network", "print (izero %1 local) local");
    let run = project.viua("run a.asm").exits(2).says("`std::posix::network` uses the network");
    assert_eq!(run.stdout, "");
    project.viua("explore a.asm").reports(3, &["inconclusive", "network"]);
}

#[test]
fn exploring_reads_files_and_the_given_input() {
    let lines = format!(
        "{OPEN}; %3 = std::io::fstream::getline/1 %2; %4 = std::io::stdin::getline/0;
        streq %3 local %3 local %4 local; if %3 local +1 +2; throw %4 local"
    );
    let project = project("std::io", &lines);
    project.piped("explore --no-sa a.asm", NOTES).reports(0, &["no failure"]);
    let found = project.viua("explore --no-sa --input d/notes a.asm").exits(1);
    let (_, replay) = found.stdout.split_once("replay it with: ").unwrap();
    project.run(replay).exits(1).says("uncaught String in process 0 (main/0): first");
    project.viua("explore --input d a.asm").exits(2).says("cannot read `d`");
}

#[test]
fn exploring_changes_nothing() {
    let changes = [
        ("fstream::write/2", format!(r#"{OPEN}; void = std::io::fstream::write/2 %2, "gone""#)),
        ("os::system/1", r#"void = std::os::system/1 "echo gone > d/notes""#.into()),
        ("exec_pipe_stdout/1", "vpush (vector %1 local) local (izero %2 local) local; void = std::os::exec_pipe_stdout/1 %1".into()),
    ];
    for (function, lines) in changes {
        let project = project("std::io std::os", &lines);
        project.viua("explore a.asm").reports(3, &["inconclusive", function, "at a.asm:"]);
        project.viua("run --replay first a.asm").reports(2, &[function]);
        assert_eq!(project.text("d/notes"), NOTES);
    }
}

#[test]
fn exploring_is_inconclusive_if_processes_compete_for_the_input() {
    let read = "frame %0\ncall void std::io::stdin::getline/0";
    let main =
        program("std::io", "frame %0; process void other/0; void = std::io::stdin::getline/0");
    let project = Project::of(&format!("{main}.function: other/0\n{read}\nreturn\n.end\n"));
    project.viua("explore a.asm").exits(0);
    project.viua("explore --input a.asm a.asm").reports(3, &["several processes read the input"]);
}
