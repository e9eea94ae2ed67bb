//! The generator's own promises, without which the other properties would mean nothing.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::execution::Executable;
use super::features::Features;
use super::listing::mnemonic;
use super::{generator, slips};
use crate::seeds;

const RUNS: usize = 12;

#[test]
fn correct_programs_run_clean() {
    let (mut runs, mut endless) = (0, 0);
    for seed in seeds(300) {
        let listing = generator::program(&mut Rng::with_seed(seed), Features::selected());
        let executable = Executable::new(listing.source());
        let executable = executable.unwrap_or_else(|| panic!("seed {seed} is refused:\n{listing}"));
        for run in executable.runs(RUNS) {
            let (number, failures) = (run.number, run.failures);
            assert!(failures.is_empty(), "seed {seed}, run {number}: {failures:?}\n{listing}");
            // A watchdog prints the fault that it would otherwise hide.
            assert!(!run.output.contains("'Exception'"), "seed {seed}: {}\n{listing}", run.output);
            (runs, endless) = (runs + 1, endless + usize::from(run.is_endless));
        }
    }
    println!("{endless} of {runs} runs reached the limit on steps");
    assert!(endless <= runs / 100);
}

#[test]
fn many_slips_make_a_run_fail_and_many_do_not() {
    let fails = |&seed: &u64| {
        let listing = slips::program(&mut Rng::with_seed(seed), Features::ALL);
        let executable = Executable::new(listing.source()).expect("a slip still assembles");
        executable.runs(RUNS).any(|run| !run.failures.is_empty())
    };
    let failing = (0..200).filter(fails).count();
    assert!((50..150).contains(&failing), "{failing} of 200 fail");
}

#[test]
fn programs_use_the_whole_language() {
    let mut used = BTreeSet::new();
    for seed in 0..300 {
        let listing = generator::program(&mut Rng::with_seed(seed), Features::ALL);
        let words =
            listing.lines().flat_map(|line| [mnemonic(line), line.rsplit(' ').next().unwrap()]);
        used.extend(words.map(String::from));
    }
    let wanted = "call tailcall defer function closure capture capturecopy capturemove process \
                  join send receive self watchdog static global try catch enter throw draw \
                  exception_value ptr vat vpop structat structremove atomeq streq isnull swap";
    let missing: Vec<_> = wanted.split(' ').filter(|word| !used.contains(*word)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
