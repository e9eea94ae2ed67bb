//! The formatter: its layout, its command, and what it must never change.

use std::path::{Path, PathBuf};

use viua_asm::format::format;
use viua_asm::imports::NoLibraries;
use viua_asm::syntax::{Parser, TokenKind};
use viua_asm::{Options, Source, Target, check};

use crate::common::{CLEAN, FAILS, Project};

const MESSY: &str =
    ".function: main/0\nallocate_registers  %1 local\n\tizero %0 local\n  return\n.end\n";

fn formatted(text: &str) -> String {
    format(&Source::new("a.asm", text)).unwrap()
}

#[test]
fn the_layout() {
    let before = "

  ; about f
  .function:\t[[no_sa]]   f/0

.name:  1   x
        .mark: top   ;  two  spaces


frame ^ [ ( copy %0 arguments *( ptr %2 %x ) )(nop)  ]
  frame ^[   -- items
(nop)



            (nop)
 ]
 text %1  \"a  b
   c\"
enter .block: b

 leave
; last

 .end
  return

.end


";
    let after = "\
; about f
.function: [[no_sa]] f/0
    .name: 1 x
    .mark: top ;  two  spaces

    frame ^[(copy %0 arguments *(ptr %2 %x)) (nop)]
    frame ^[ -- items
        (nop)

        (nop)
    ]
    text %1 \"a  b
   c\"
    enter .block: b
        leave
        ; last
    .end
    return
.end
";
    assert_eq!(formatted(before), after);
}

#[test]
fn line_endings_and_a_byte_order_mark_stay() {
    let crlf = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(formatted(crlf(MESSY).trim_end()), crlf(CLEAN));
    let mixed = |text: &str| text.replacen('\n', "\r\n", 2);
    assert_eq!(formatted(&mixed(MESSY)), mixed(CLEAN));
    assert_eq!(formatted(" \n\n"), "");
}

#[test]
fn comments_turn_it_off_and_on() {
    let kept = "nop   ; a\n\n\n  enter .block: b\n";
    let text = format!(
        ".function: f/0\n; viua: fmt off\n{kept}; viua: fmt on\nleave\n.end\nreturn\n.end\n"
    );
    let expected = format!(
        ".function: f/0\n    ; viua: fmt off\n{kept}        ; viua: fmt on\n        leave\n    .end\n    return\n.end\n"
    );
    assert_eq!(formatted(&text), expected);
}

#[test]
fn files_are_rewritten_in_place() {
    let project =
        Project::new(&[("a.asm", MESSY), ("b/c.viua", MESSY), ("d.asm", FAILS), ("e.txt", MESSY)]);
    assert_eq!(project.viua("fmt").quietly(), "2 files reformatted, 1 file left unchanged.\n");
    assert_eq!(["a.asm", "b/c.viua", "e.txt"].map(|it| project.text(it)), [CLEAN, CLEAN, MESSY]);
    assert_eq!(project.viua("fmt --check").quietly(), "3 files already formatted.\n");
}

#[test]
fn check_and_diff_write_nothing_and_exit_with_1() {
    let project = Project::of(MESSY);
    let checked = project.viua("fmt --check").exits(1);
    assert_eq!(checked.stdout, "Would reformat: a.asm\n1 file would be reformatted.\n");
    let patch = project.viua("fmt --diff").exits(1).says("1 file would be").stdout;
    assert!(
        patch.starts_with("--- a.asm\n+++ a.asm\n") && patch.contains("-  return\n"),
        "{patch}"
    );
    assert_eq!(project.text("a.asm"), MESSY);
}

#[test]
fn standard_input_goes_to_standard_output() {
    let project = Project::new(&[("viua.toml", "exclude = [\"vendor\"]\n")]);
    assert_eq!(project.piped("fmt -", MESSY).quietly(), CLEAN);
    assert_eq!(project.piped("fmt --stdin-filename a.asm", CLEAN).quietly(), CLEAN);
    project
        .piped("fmt --check --stdin-filename a.asm", MESSY)
        .reports(1, &["Would reformat: a.asm"]);
    let excluded = project.piped("fmt --force-exclude --stdin-filename vendor/a.asm", MESSY);
    assert_eq!(excluded.quietly(), MESSY);
    assert_eq!(project.piped("fmt -", "(").exits(2).stdout, "");
}

#[test]
fn a_file_that_does_not_parse_is_left_alone_and_the_others_are_not() {
    let unclosed = MESSY.replace(".end\n", "");
    let broken: [(&[u8], &str); 5] = [
        (b".function: f/0\nprint  (izero %1\n.end\n", "bad.asm:2:8: `(` has no closing `)`"),
        (unclosed.as_bytes(), "bad.asm:1:1: `main/0` has no `.end`"),
        (b"  mov eax 1\n", "bad.asm:1:3: this line stands outside"),
        (b"  .end\n", "closes nothing"),
        (b"  ; caf\xe9\n", "not UTF-8"),
    ];
    for (bytes, reason) in broken {
        let project = Project::of(MESSY);
        project.write("bad.asm", bytes);
        project.viua("fmt").exits(2).says(reason);
        assert_eq!((project.bytes("bad.asm"), project.text("a.asm")), (bytes.into(), CLEAN.into()));
    }
    Project::new(&[]).viua("fmt missing.asm").exits(2).says("cannot read");
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut found: Vec<_> =
        paths.flat_map(|it| if it.is_dir() { sources(&it) } else { vec![it] }).collect();
    found.retain(|path| path.extension().is_some_and(|it| it == "asm"));
    found.sort();
    found
}

/// Each statement's tokens, comments among them. A line break in a list is only layout.
fn tokens(text: &str) -> Vec<Vec<(TokenKind, &str)>> {
    let (mut parser, mut tokens, mut all) = (Parser::new(text, 0), Vec::new(), Vec::new());
    while !parser.is_done() {
        parser.statement(&mut tokens).unwrap();
        tokens.retain(|token| token.kind != TokenKind::LineBreak);
        all.push(tokens.iter().map(|token| (token.kind, &text[token.span.range()])).collect());
    }
    all.retain(|statement: &Vec<_>| !statement.is_empty());
    all
}

/// The module, and each finding with the words under it.
fn meaning(text: &str) -> (Option<Vec<u8>>, Vec<String>) {
    let options = Options { target: Target::Either, ..Options::default() };
    let checked = check(&Source::new("a.asm", text), &options, &NoLibraries);
    let findings = checked.findings.iter().map(|finding| {
        let words: String = checked.sources.slice(finding.span).split_whitespace().collect();
        format!("{} {} {words}", finding.severity, finding.rule)
    });
    (checked.image().map(|image| image.to_bytes()), findings.collect())
}

/// The same statements, with random blanks, blank lines, comments and line endings.
fn scrambled(text: &str, random: &mut fastrand::Rng) -> String {
    let mut pick = |choices: &[&'static str]| random.choice(choices.iter().copied()).unwrap();
    let mut out = String::new();
    for statement in tokens(text) {
        for &(kind, token) in &statement {
            out.extend([pick(&[" ", " ", "\t", "     "]), token]);
            match kind {
                TokenKind::Comment if statement.last() != Some(&(kind, token)) => out.push('\n'),
                TokenKind::OpenList => out.push_str(pick(&["", "\n", " ; item\n\n\n"])),
                _ => {}
            }
        }
        out.push_str(pick(&["\n", "\n", "\r\n", " \t\n", "\n\n \n", "\n  -- aside \n"]));
    }
    out
}

#[test]
fn it_keeps_tokens_comments_bytes_and_findings_and_a_second_pass_changes_nothing() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let paths = [sources(&root.join("sample")), sources(&root.join("tests/findings"))].concat();
    let mut random = fastrand::Rng::with_seed(1);
    let texts = paths.iter().filter_map(|path| std::fs::read_to_string(path).ok());
    let parsing: Vec<_> =
        texts.filter(|text| format(&Source::new("a.asm", text.as_str())).is_ok()).collect();
    assert!(parsing.len() * 10 > paths.len() * 9);
    for original in parsing {
        let text = scrambled(&original, &mut random);
        let once = formatted(&text);
        assert_eq!(tokens(&once), tokens(&text));
        assert_eq!(meaning(&once), meaning(&text), "{text}");
        assert_eq!(formatted(&once), once);
    }
}
