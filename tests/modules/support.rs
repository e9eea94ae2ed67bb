//! Programs to assemble, and the project's own.

use std::path::{Path, PathBuf};

use viua_asm::imports::NoLibraries;
use viua_asm::{Checked, Options, Source, check};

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
