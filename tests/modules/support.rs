//! A scratch folder in which to run the commands, and the project's own programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;
use viua_asm::imports::NoLibraries;
use viua_asm::{Checked, Options, Source, check};

/// How a command ended.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Its output, given that it succeeded and had nothing to complain of.
    #[track_caller]
    pub fn quietly(self) -> String {
        assert!(self.status == 0 && self.stderr.is_empty(), "{self:#?}");
        self.stdout
    }

    /// Asserts the exit status, and that each of `parts` was printed.
    #[track_caller]
    pub fn says(&self, status: i32, parts: &[&str]) -> &Self {
        let is_printed = |part: &&str| self.stdout.contains(part) || self.stderr.contains(part);
        assert!(self.status == status && parts.iter().all(is_printed), "{parts:?} in {self:#?}");
        self
    }
}

/// A folder that is both the working directory and the library path.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Runs `asm ...` or `viua ...`. No word may hold a space.
    pub fn run(&self, line: &str) -> Ran {
        let mut words = line.split(' ');
        let mut command = match words.next() {
            Some("asm") => Command::new(env!("CARGO_BIN_EXE_asm")),
            _ => Command::new(env!("CARGO_BIN_EXE_viua")),
        };
        command.args(words).current_dir(self.0.path()).stdin(Stdio::null());
        let output = command.env("VIUA_LIBRARY_PATH", self.0.path()).output().unwrap();
        Ran {
            status: output.status.code().expect("ended by a signal"),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    /// Runs `asm` with one line for each finding.
    pub fn asm(&self, arguments: &str) -> Ran {
        self.run(&format!("asm --format concise {arguments}"))
    }

    /// Assembles `STEM.asm` into `STEM.module`.
    #[track_caller]
    pub fn library(&self, stem: &str) {
        self.asm(&format!("--lib -o {stem}.module {stem}.asm")).quietly();
    }
}

/// A function, whose allocation is left to the assembler.
pub fn function(name: &str, body: &str) -> String {
    format!(".function: {name}\n{body}\nreturn\n.end\n")
}

/// Directives, on line 1, and then a main function whose body starts on line 3.
pub fn program(directive: &str, body: &str) -> String {
    format!("{directive}\n{}", function("main/0", &format!("{body}\nizero %0 local")))
}

/// Statements that print a word after a jump, which a wrong relocation would spoil.
pub fn print_after_jump(word: &str) -> String {
    format!("text %0 local \"{word}\"\njump show\n.mark: show\nprint %0 local")
}

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files of this kind under a folder of the project, in order.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = ignore::WalkBuilder::new(in_project(folder)).standard_filters(false).build();
    let paths = entries.map(|entry| entry.unwrap().into_path());
    let mut files: Vec<_> = paths.filter(|it| it.extension() == Some(extension.as_ref())).collect();
    files.sort();
    assert!(!files.is_empty(), "no .{extension} file in {folder}");
    files
}

pub fn checked(text: &str) -> Checked {
    check(&Source::new("test.asm", text), &Options::default(), &NoLibraries)
}
