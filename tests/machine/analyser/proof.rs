//! Every error is proved.

use viua_asm::Source;
use viua_asm::diagnostic::Rule;

use super::campaign::{Breach, Outcome, assert_property};
use super::execution::Executable;
use super::features::Features;
use super::findings::{Verdict, verdicts};
use super::listing::{Listing, mnemonic};
use super::{generator, slips};
use crate::seeds;

#[test]
fn a_correct_program_gets_no_error() {
    let make = |random: &mut _| generator::program(random, Features::selected());
    assert_property(seeds(300), make, |listing, runs| {
        let Some(error) = verdicts(listing).into_iter().find(Verdict::is_error) else {
            return Outcome::Held;
        };
        match observe(listing, &error, runs) {
            // Shrinking must not make the program faulty.
            Some(seen) if !seen.fails_anywhere => breach(listing, &error, &seen),
            _ => Outcome::Vacuous,
        }
    });
}

#[test]
fn each_error_fails_when_reached_or_on_some_command_line() {
    let make = |random: &mut _| slips::program(random, Features::selected());
    assert_property(seeds(300), make, |listing, runs| {
        let mut outcome = Outcome::Vacuous;
        for error in verdicts(listing).iter().filter(|it| it.is_error() && !it.is_structural()) {
            let Some(seen) = observe(listing, error, runs) else { return Outcome::Vacuous };
            if seen.is_passed && !seen.fails_there && seen.is_complete {
                return breach(listing, error, &seen);
            }
            outcome = Outcome::Held;
        }
        outcome
    });
}

/// What the runs of a program show of the instruction that an error blames.
#[derive(Default)]
struct Observation {
    /// Whether a run reached it and went on.
    is_passed: bool,
    /// Whether a run reached it and did not go on, without a failure there.
    is_interrupted: bool,
    fails_there: bool,
    fails_anywhere: bool,
    /// Whether every command line was tried.
    is_complete: bool,
}

fn breach(listing: &Listing, error: &Verdict, seen: &Observation) -> Outcome {
    let line = listing.line(error.line);
    let circumstance = match (seen.is_passed, seen.fails_anywhere) {
        (true, _) if seen.is_interrupted => "runs pass it, or something handles its exception",
        (true, true) => "runs pass it, and fail only elsewhere",
        (true, false) => "runs pass it, and none fails",
        (false, _) => "no run reaches it",
    };
    Outcome::Broken(Breach {
        kind: format!("{} on `{}`, but {circumstance}", error.rule, mnemonic(line)),
        anchor: line.into(),
        detail: format!("Not proved: {error}"),
    })
}

/// Runs the program until a run fails at the error's place. Gives nothing if it does not assemble.
fn observe(listing: &Listing, error: &Verdict, runs: usize) -> Option<Observation> {
    let (executable, origins) = with_probes(listing, error);
    let mut places = [&[error.line][..], &error.other_lines].concat();
    // What is wrong with an argument shows in the call that takes it.
    if listing.line(error.line).contains(" arguments ") {
        let is_call = |line| matches!(mnemonic(line), "call" | "tailcall" | "process" | "defer");
        places.extend(listing.lines().skip(error.line).position(is_call).map(|it| error.line + it));
    }
    let mut seen = Observation::default();
    for run in executable?.runs(runs) {
        let mut lines = run.failures.iter().flat_map(|failure| &failure.lines);
        seen.fails_there = lines.any(|&line| places.contains(&origins[line]));
        seen.fails_anywhere |= !run.failures.is_empty();
        let [reached, passed] = [REACHED, PASSED].map(|probe| run.output.matches(probe).count());
        seen.is_passed |= passed > 0;
        seen.is_interrupted |= reached > passed && !run.is_endless;
        seen.is_complete = run.number + 1 == runs;
        // Only an error that a run has passed needs the long search for a run that fails.
        if seen.fails_there || !seen.is_passed && run.number >= runs / 16 {
            break;
        }
    }
    Some(seen)
}

const REACHED: &str = "the blamed line was reached";
const PASSED: &str = "the blamed line was passed";

/// The program with code that prints [`REACHED`] and [`PASSED`], and the original line of each of its lines.
fn with_probes(listing: &Listing, error: &Verdict) -> (Option<Executable>, Vec<usize>) {
    let [before, after] =
        [REACHED, PASSED].map(|it| format!("text %254 global \"{it}\"\nprint %254 global"));
    let (mut text, mut origins) = (String::new(), Vec::new());
    for (index, line) in listing.lines().enumerate() {
        let probed = match mnemonic(line) {
            _ if index != error.line || line.starts_with('.') => line.into(),
            // Nothing can follow these, so to reach one without a failure is to pass it.
            "if" | "jump" | "return" | "tailcall" | "leave" | "throw" => format!("{after}\n{line}"),
            _ => match moved_register(line).filter(|_| error.rule == Rule::EmptyRegister) {
                Some(register) => format!("{before}\nnot %254 global {register}\n{line}\n{after}"),
                None => format!("{before}\n{line}\n{after}"),
            },
        };
        origins.extend(probed.lines().map(|_| index));
        text += &probed;
        text.push('\n');
    }
    (Executable::new(Source::new("probed.asm", text)), origins)
}

/// The register that a line moves a value from. The language requires it to be full, but the machine
/// only passes its emptiness on, so the probe reads it to make the run fail there.
fn moved_register(line: &str) -> Option<String> {
    let moves =
        ["move", "vpush", "structinsert", "capturemove", "exception"].contains(&mnemonic(line));
    match line.split(' ').collect::<Vec<_>>()[..] {
        _ if !moves || line.ends_with(')') => None,
        [.., register, set @ ("local" | "static" | "global" | "parameters")] => {
            Some(format!("{register} {set}"))
        }
        [.., register] => Some(format!("{register} local")),
        [] => None,
    }
}
