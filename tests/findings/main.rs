//! Every source under `tests/findings/` and `sample/static_analysis/` is a test.
//!
//! A comment such as `; error[empty-register]` expects that finding on its line. A missing finding
//! fails the test, and so does an extra one. The programs are model-written, and most come in pairs:
//! `NAME.bad.asm` has a fault that `NAME.good.asm` corrects.

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Failed, Trial};
use viua_asm::imports::NoLibraries;
use viua_asm::{Options, Source, Target, check};

fn sources(folder: &Path, found: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            sources(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "asm") {
            found.push(path);
        }
    }
}

fn expected(text: &str) -> Vec<(usize, &str)> {
    let is_finding = |word: &&str| word.starts_with("error[") || word.starts_with("warning[");
    let comments =
        (1..).zip(text.lines()).filter_map(|(line, text)| Some((line, text.rsplit_once("; ")?.1)));
    comments
        .flat_map(|(line, comment)| {
            comment.split_whitespace().take_while(is_finding).map(move |finding| (line, finding))
        })
        .collect()
}

fn test(path: &Path) -> Result<(), Failed> {
    let source = Source::from_bytes(path.to_string_lossy(), fs::read(path)?);
    let checked =
        check(&source, &Options { target: Target::Either, ..Options::default() }, &NoLibraries);
    let found = checked
        .findings
        .iter()
        .map(|it| (source.line_of(it.span.start), format!("{}[{}]", it.severity, it.rule)));
    let mut found: Vec<_> = found.collect();
    let mut expected: Vec<_> = expected(source.text())
        .into_iter()
        .map(|(line, finding)| (line, finding.to_owned()))
        .collect();
    found.sort();
    expected.sort();
    if found != expected {
        return Err(
            format!("expected {expected:?}, found {found:?}: {:#?}", checked.findings).into()
        );
    }
    if source.name().ends_with(".bad.asm") != checked.has_errors() && !path.starts_with("sample") {
        return Err("only programs named `*.bad.asm` have errors, and all of those do".into());
    }
    Ok(())
}

fn main() {
    let mut paths = Vec::new();
    sources(Path::new("tests/findings"), &mut paths);
    sources(Path::new("sample/static_analysis"), &mut paths);
    paths.sort();
    let trials = paths
        .into_iter()
        .map(|path| Trial::test(path.display().to_string(), move || test(&path)))
        .collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
