//! A scratch folder to run commands in, and programs to put there.

#![allow(dead_code, reason = "each test crate uses a part of it")]

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const ASM: &str = env!("CARGO_BIN_EXE_asm");
pub const VIUA: &str = env!("CARGO_BIN_EXE_viua");

pub const CLEAN: &str = "\
.function: main/0
    allocate_registers %1 local
    izero %0 local
    return
.end
";

/// Has `final-halt` at 4:5.
pub const WARNS: &str = "\
.function: main/0
    allocate_registers %1 local
    izero %0 local
    halt
.end
";

/// Has `unknown-instruction` at 3:5.
pub const FAILS: &str = "\
.function: main/0
    allocate_registers %1 local
    izreo %0 local
    return
.end
";

pub const LIBRARY: &str = "\
.function: answer/0
    allocate_registers %1 local
    integer %0 local 42
    return
.end
";

/// A main function whose third line is the first of `lines`.
pub fn program(registers: usize, lines: &str) -> String {
    let lines: String = lines.lines().map(|line| format!("    {line}\n")).collect();
    CLEAN.replace("%1 local\n", &format!("%{registers} local\n{lines}"))
}

pub struct Project {
    folder: TempDir,
    is_library_path: bool,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self { folder: TempDir::new().unwrap(), is_library_path: false };
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    /// Commands run with this folder as `VIUA_LIBRARY_PATH`.
    pub fn on_library_path(files: &[(&str, &str)]) -> Self {
        Self { is_library_path: true, ..Self::new(files) }
    }

    /// Has one file, `a.asm`.
    pub fn of(text: &str) -> Self {
        Self::new(&[("a.asm", text)])
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The names in the top folder, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A command with an empty environment. Spaces separate its arguments.
    pub fn command(&self, program: &str, args: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env_clear().args(args.split_whitespace());
        if self.is_library_path {
            command.env("VIUA_LIBRARY_PATH", self.folder.path());
        }
        command
    }

    pub fn asm(&self, args: &str) -> Run {
        Run::of(&mut self.command(ASM, args))
    }

    pub fn viua(&self, args: &str) -> Run {
        Run::of(&mut self.command(VIUA, args))
    }

    /// Runs `asm ...` or `viua ...`.
    pub fn run(&self, line: &str) -> Run {
        match line.split_once(' ') {
            Some(("asm", args)) => self.asm(args),
            Some(("viua", args)) => self.viua(args),
            _ => panic!("no such command: {line}"),
        }
    }

    /// Runs `asm` with one line for each finding.
    pub fn assemble(&self, args: &str) -> Run {
        self.asm(&format!("--format concise {args}"))
    }

    /// Assembles `STEM.asm` into `STEM.module`.
    #[track_caller]
    pub fn library(&self, stem: &str) {
        self.assemble(&format!("--lib -o {stem}.module {stem}.asm")).quietly();
    }

    pub fn piped(&self, args: &str, input: impl Into<Vec<u8>>) -> Run {
        let mut command = assert_cmd::Command::from_std(self.command(VIUA, args));
        command.write_stdin(input).output().unwrap().into()
    }

    /// What `viua check` finds, as `path:line severity rule`.
    pub fn findings(&self, args: &str) -> Vec<String> {
        self.viua(&format!("check --format json {args}")).findings()
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: status.code(), stdout: text(stdout), stderr: text(stderr) }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    /// Asserts the exit status, and that each of `parts` is on one of the two streams.
    #[track_caller]
    pub fn reports(&self, status: i32, parts: &[&str]) -> &Self {
        let is_printed = |part: &&str| self.stdout.contains(part) || self.stderr.contains(part);
        let is_right = self.status == Some(status) && parts.iter().all(is_printed);
        assert!(is_right, "expected status {status} and {parts:?} in {self:#?}");
        self
    }

    /// Its output, given that it succeeded and wrote nothing on standard error.
    #[track_caller]
    pub fn quietly(self) -> String {
        assert!(self.status == Some(0) && self.stderr.is_empty(), "{self:#?}");
        self.stdout
    }

    /// The status, standard output and standard error.
    #[track_caller]
    pub fn parts(self) -> (i32, String, String) {
        (self.status.expect("ended by a signal"), self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    #[track_caller]
    pub fn findings(&self) -> Vec<String> {
        let describe = |found: &Value| {
            let [path, severity, rule] =
                ["path", "severity", "rule"].map(|key| found[key].as_str().unwrap());
            format!("{path}:{} {severity} {rule}", found["line"])
        };
        self.json().as_array().unwrap().iter().map(describe).collect()
    }
}

pub const NOTHING: [&str; 0] = [];
