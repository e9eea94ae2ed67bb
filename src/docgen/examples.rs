//! One example for each mnemonic. The files also put the instructions into chapters.
//!
//! An example starts at `== MNEMONIC`. It has any definitions that it needs, each followed by a
//! blank line, then the body of `main/0` without its last two lines, then `> ` and each line that
//! it prints.

use serde::Serialize;

mod completeness;

macro_rules! chapters {
    ($($file:literal $title:literal,)*) => {
        &[$(($file, $title, include_str!(concat!("examples/", $file, ".txt")))),*]
    };
}

/// The identifier, title and examples of each chapter.
pub(super) const CHAPTERS: &[(&str, &str, &str)] = chapters! {
    "numbers" "Numbers",
    "texts" "Strings, texts and atoms",
    "logic" "Logic",
    "containers" "Vectors and structs",
    "bit-strings" "Bit strings",
    "bit-arithmetic" "Arithmetic on bits",
    "registers" "Registers and pointers",
    "control" "Control flow",
    "functions" "Functions and closures",
    "exceptions" "Exceptions",
    "processes" "Processes",
    "io" "Input and output",
    "objects" "Classes and objects of 2017",
};

/// The examples of the mnemonics that were renamed after 2017.
pub(super) const SPELLINGS: &str = include_str!("examples/spellings.txt");

/// The examples of the directives and `iota`.
pub(super) const DIRECTIVES: &str = include_str!("examples/directives.txt");

/// What the first line of an example starts with.
const MARKER: &str = "== ";

/// A whole program that shows one instruction or directive. For an instruction that no kernel has,
/// it shows what to write instead.
#[derive(Clone, Debug, Serialize)]
pub struct Example {
    /// Its source.
    pub program: String,
    /// What it prints. Empty if it prints nothing, or if that depends on its surroundings.
    pub output: String,
}

/// Each example of a file, with its mnemonic.
pub(super) fn parse(file: &str) -> impl Iterator<Item = (&str, Example)> {
    file.split(MARKER).filter_map(|section| {
        let mut lines = section.lines();
        let mnemonic = lines.next()?;
        let (printed, code): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with("> "));
        let code = code.strip_suffix(&[""]).unwrap_or(&code);
        let body_start = code.iter().rposition(|line| line.is_empty()).map_or(0, |gap| gap + 1);
        let (definitions, body) = code.split_at(body_start);

        let mut program: String = definitions.iter().flat_map(|line| [line, "\n"]).collect();
        program.push_str(".function: main/0\n");
        let body = body.iter().chain(&["izero %0 local", "return"]);
        program.extend(body.flat_map(|line| ["    ", line, "\n"]));
        program.push_str(".end\n");
        let output = printed.iter().flat_map(|line| [&line[2..], "\n"]).collect();
        Some((mnemonic, Example { program, output }))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkout_with_crlf_endings_has_the_same_examples() {
        let examples = |file: &str| format!("{:?}", parse(file).collect::<Vec<_>>());
        let crlf: String = DIRECTIVES.lines().flat_map(|line| [line, "\r\n"]).collect();
        assert!(examples(&crlf).contains(".mark: again\\n"));
        assert_eq!(examples(&crlf), examples(DIRECTIVES));
    }
}
