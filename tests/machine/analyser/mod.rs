//! The analyser, tested against execution.
//!
//! Each seed gives a program that is correct by construction, and the same with a slip or two.
//! `VIUA_TEST_CASES` and `VIUA_TEST_SEED` choose the seeds. With `VIUA_TEST_KERNEL` naming a Viua
//! kernel, every hundredth seed is also run on that, which must print and exit alike.

mod generator;
mod slips;
mod state;

use std::time::Duration;

use fastrand::Rng;
use viua_asm::diagnostic::{Class, Finding};
use viua_asm::imports::NoLibraries;
use viua_asm::machine::{self, Crash, Ending, MemoryHost, Program};
use viua_asm::{Checked, Depth, Options, Source, check};

use crate::seeds;

/// Each length of command line sends a program down other paths.
const RUNS: usize = 8;
const SHOWN_DISAGREEMENTS: usize = 12;

fn checked(pieces: &[String], depth: Depth) -> Checked {
    let options = Options { depth, ..Options::default() };
    check(&Source::new("generated.asm", pieces.join("\n")), &options, &NoLibraries)
}

fn is_fault(finding: &Finding) -> bool {
    finding.is_error() || finding.rule.class() == Class::Fault
}

/// Each run's ending and output, or nothing if the program does not assemble.
fn runs(pieces: &[String]) -> Vec<(Ending, MemoryHost)> {
    let Ok(program) = Program::from_source(checked(pieces, Depth::None), &NoLibraries) else {
        return Vec::new();
    };
    let run = |words| {
        let mut host = MemoryHost::default();
        (machine::run(&program, &vec![Vec::new(); words], &mut host, Some(20_000)).unwrap(), host)
    };
    (1..=RUNS).map(run).collect()
}

/// A failure of a kind that the analyser promises to rule out.
fn promised_failure(pieces: &[String]) -> Option<Crash> {
    let is_promised = |crash: &Crash| {
        let messages = ["null register", "invalid type", "did not set return register"];
        matches!(&*crash.tag, "Expired_pointer" | "Not_a_pointer")
            || messages.iter().any(|message| crash.message.contains(message))
    };
    runs(pieces).into_iter().flat_map(|(_, host)| host.crashes).find(is_promised)
}

fn passes(pieces: &[String]) -> bool {
    !checked(pieces, Depth::Check).findings.iter().any(is_fault)
}

/// The program without the lines that its missed fault does not need.
fn minimised(pieces: &[String]) -> Vec<String> {
    let mut lines: Vec<_> =
        pieces.iter().flat_map(|piece| piece.lines()).map(String::from).collect();
    for length in [40, 20, 10, 6, 5, 4, 3, 2, 1].repeat(2) {
        for start in (0..lines.len()).rev() {
            let Some(rest) = lines.get(start + length..) else { continue };
            let shorter = [&lines[..start], rest].concat();
            if promised_failure(&shorter).is_some() && passes(&shorter) {
                lines = shorter;
            }
        }
    }
    lines
}

fn compare_with_kernel(kernel: &std::ffi::OsStr, pieces: &[String]) -> usize {
    let Some(image) = checked(pieces, Depth::Check).image().filter(|_| passes(pieces)) else {
        return 0;
    };
    let module = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&module, image.to_bytes()).unwrap();
    for (extra, (ending, host)) in runs(pieces).into_iter().enumerate().take(2) {
        let Ending::Exit(status) = ending else { continue };
        let mut command = assert_cmd::Command::new(kernel);
        command.arg(module.path()).args(vec!["x"; extra]).timeout(Duration::from_secs(20));
        let done = command.output().unwrap();
        let (theirs, ours) =
            ((done.status.code(), done.stdout), (Some(status.into()), host.output));
        assert_eq!(theirs, ours, "with {extra} arguments:\n{}", pieces.join("\n"));
    }
    1
}

#[test]
fn findings_agree_with_execution() {
    let kernel = std::env::var_os("VIUA_TEST_KERNEL");
    let (mut failing, mut passing, mut on_kernel) = (0, 0, 0);
    let mut disagreements = Vec::new();
    for seed in seeds(500) {
        let random = &mut Rng::with_seed(seed);
        let correct = generator::generate(random);
        let runs = runs(&correct);
        let crash = runs.iter().find_map(|(_, host)| host.crashes.first());
        assert!(
            crash.is_none() && runs.len() == RUNS,
            "seed {seed}: {crash:?}\n{}",
            correct.join("\n")
        );
        if let Some(error) =
            checked(&correct, Depth::Check).findings.iter().find(|it| it.is_error())
        {
            let line = Source::new("", correct.join("\n")).line_of(error.span.start);
            let heading = format!("seed {seed}: false error on line {line}: {}", error.message);
            disagreements.push((heading, correct.clone(), false));
        }

        let mut slipped = correct.clone();
        (0..random.u32(1..=2)).for_each(|_| slips::slip(&mut slipped, random));
        let (failure, is_passed) = (promised_failure(&slipped), passes(&slipped));
        (failing, passing) =
            (failing + usize::from(failure.is_some()), passing + usize::from(is_passed));
        if let Some(crash) = failure.filter(|_| is_passed) {
            let heading = format!("seed {seed}: missed {}: {}", crash.tag, crash.message);
            disagreements.push((heading, slipped.clone(), true));
        }
        if let Some(kernel) = kernel.as_ref().filter(|_| seed % 100 == 0) {
            on_kernel +=
                compare_with_kernel(kernel, &correct) + compare_with_kernel(kernel, &slipped);
        }
    }

    println!("of the slipped programs, {failing} fail and {passing} have no finding");
    println!("{on_kernel} programs were run on a kernel");
    disagreements.sort_by_key(|(_, pieces, _)| pieces.len());
    for (heading, pieces, is_miss) in disagreements.iter().take(SHOWN_DISAGREEMENTS) {
        let pieces = if *is_miss { &minimised(pieces) } else { pieces };
        println!("\n{heading}\n{}", pieces.join("\n"));
    }
    assert_eq!(disagreements.len(), 0, "the smallest disagreements are above");
    assert!(failing.min(passing) >= seeds(500).count() / 10, "the slips are too one-sided");
}
