//! No finding means no fault, as `spec/types.md` promises.

use super::campaign::{Breach, Outcome, assert_property};
use super::execution::{Executable, Run, command_line};
use super::features::{Feature, Features};
use super::findings::verdicts;
use super::listing::mnemonic;
use super::slips;
use crate::seeds;

/// The features that the guarantee leaves out.
const NOT_GUARANTEED: &[Feature] = &[];

/// The part of an exception's tag or message that shows a fault which the guarantee rules out.
const FAULTS: [&str; 7] = [
    "null register",
    "did not set return register",
    "invalid type",
    "Not_a_pointer",
    "Expired_pointer",
    "Invalid_dereference",
    "Invalid_field_access",
];
const RUNS: usize = 32;

/// A fault of the run, and its line unless a watchdog took the exception and printed it.
fn fault(run: &Run) -> Option<(&'static str, Option<usize>)> {
    let named_in = |text: &str| FAULTS.into_iter().find(|fault| text.contains(fault));
    let mut failures = run.failures.iter();
    let uncaught =
        failures.find_map(|it| Some((named_in(&it.description)?, it.lines.first().copied())));
    uncaught.or_else(|| Some((named_in(&run.output)?, None)))
}

#[test]
fn a_program_without_findings_has_no_fault() {
    let features = Features::selected().without(NOT_GUARANTEED);
    assert_property(
        seeds(400),
        |random| slips::program(random, features),
        |listing, _| {
            if !verdicts(listing).is_empty() {
                return Outcome::Vacuous;
            }
            let executable = Executable::new(listing.source()).expect("it has no error");
            let found = executable.runs(RUNS).find_map(|run| Some((fault(&run)?, run.number)));
            let Some(((fault, line), number)) = found else { return Outcome::Held };
            let (kind, place) = match line {
                Some(line) => (mnemonic(listing.line(line)), format!("on line {}", line + 1)),
                None => ("watchdog", "under a watchdog".into()),
            };
            Outcome::Broken(Breach {
                kind: format!("missed \"{fault}\" at `{kind}`"),
                anchor: String::new(),
                detail: format!(
                    "It fails {place}, with the command line {:?}",
                    command_line(number)
                ),
            })
        },
    );
}
