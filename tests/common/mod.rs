//! A scratch folder to run commands in, and programs to put there.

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

pub struct Project(TempDir);

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    /// Has one file, `a.asm`.
    pub fn of(text: &str) -> Self {
        Self::new(&[("a.asm", text)])
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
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
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A command with an empty environment. Spaces separate its arguments.
    pub fn command(&self, program: &str, args: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_clear().args(args.split_whitespace());
        command
    }

    pub fn asm(&self, args: &str) -> Run {
        Run::of(&mut self.command(ASM, args))
    }

    pub fn viua(&self, args: &str) -> Run {
        Run::of(&mut self.command(VIUA, args))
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
