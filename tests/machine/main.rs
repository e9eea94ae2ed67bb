//! The interpreter, the search of message orders, and the analyser measured against them.

mod analyser;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod natives;
mod orders;
mod reports;
mod robustness;
mod semantics;
mod shortcuts;

use viua_asm::imports::NoLibraries;
use viua_asm::machine::Program;
use viua_asm::{Depth, Options, Source, check};

/// The program of a source, with the analyser off.
fn compile(text: &str) -> Program {
    let options = Options { depth: Depth::None, ..Options::default() };
    let checked = check(&Source::new("test.asm", text), &options, &NoLibraries);
    assert!(!checked.has_errors(), "{:#?}\n{text}", checked.findings);
    Program::from_source(checked, &NoLibraries).unwrap()
}

/// The seeds of a property test: `usual` of them from 0, unless the environment says otherwise.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    let setting = |name| std::env::var(name).ok().map(|value| value.parse().expect(name));
    let first = setting("VIUA_TEST_SEED").unwrap_or(0);
    first..first + setting("VIUA_TEST_CASES").unwrap_or(usual)
}
