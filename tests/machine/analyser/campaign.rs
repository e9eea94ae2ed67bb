//! Tries a property on many seeds, and reports how it fails.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{self, AssertUnwindSafe};

use fastrand::Rng;
use rayon::prelude::*;
use viua_asm::diagnostic::Rule;

use super::findings::verdicts;
use super::listing::Listing;
use super::shrink::shrink;

/// How many command lines to try before saying that none makes a run fail.
const THOROUGH_RUNS: usize = 2048;
/// The same, for each step of shrinking.
const HASTY_RUNS: usize = 96;
/// With fewer seeds than this, chance may leave the property nothing to judge.
const ENOUGH_SEEDS: usize = 100;

pub enum Outcome {
    /// The property says nothing of this program.
    Vacuous,
    Held,
    Broken(Breach),
}

pub struct Breach {
    /// Breaches of one kind are counted together, and one of them is shown.
    pub kind: String,
    /// What else shrinking must keep, so that it does not drift to another breach.
    pub anchor: String,
    pub detail: String,
}

/// Asserts a property of the program that `make` gives for each seed.
///
/// `judge` is also told how many command lines to try.
pub fn assert_property(
    seeds: impl IntoIterator<Item = u64>,
    make: impl Fn(&mut Rng) -> Listing + Sync,
    judge: impl Fn(&Listing, usize) -> Outcome + Sync,
) {
    let make = |seed| make(&mut Rng::with_seed(seed));
    let judge = |listing: &Listing, runs| without_panic(|| judge(listing, runs));
    let seeds: Vec<_> = seeds.into_iter().collect();
    let try_seed = |&seed: &u64| {
        let listing = make(seed);
        (listing.lines().count(), seed, judge(&listing, THOROUGH_RUNS))
    };
    let mut outcomes: Vec<_> = seeds.par_iter().map(try_seed).collect();
    outcomes.sort_by_key(|&(size, seed, _)| (size, seed));

    let (mut held, mut kinds) = (0, BTreeMap::<_, Vec<_>>::new());
    for (_, seed, outcome) in outcomes {
        match outcome {
            Outcome::Vacuous => {}
            Outcome::Held => held += 1,
            Outcome::Broken(breach) => {
                kinds.entry(breach.kind.clone()).or_default().push((seed, breach));
            }
        }
    }
    let mut kinds: Vec<_> = kinds.into_values().collect();
    kinds.sort_by_key(|breaches| usize::MAX - breaches.len());
    let shown = std::env::var("VIUA_TEST_SHOWN").map_or(3, |count| count.parse().unwrap());
    for (seed, breach) in kinds.iter().take(shown).map(|breaches| &breaches[0]) {
        println!("\n=== seed {seed}: {}", breach.kind);
        show_smallest(&make(*seed), breach, &judge);
    }

    let broken: usize = kinds.iter().map(Vec::len).sum();
    println!("\nof {} seeds, the property held on {held} and broke on {broken}", seeds.len());
    for breaches in &kinds {
        let smallest: Vec<_> = breaches.iter().take(5).map(|(seed, _)| seed).collect();
        println!("{:6}  {}: seeds {smallest:?}", breaches.len(), breaches[0].1.kind);
    }
    assert_eq!(broken, 0, "the smallest failing programs are above");
    assert!(seeds.len() < ENOUGH_SEEDS || held >= seeds.len() / 20, "too few programs were judged");
}

fn without_panic(judge: impl FnOnce() -> Outcome) -> Outcome {
    panic::catch_unwind(AssertUnwindSafe(judge)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<&str>().map(|&text| text.to_owned());
        let detail = text.or_else(|| payload.downcast_ref().cloned()).unwrap_or_default();
        Outcome::Broken(Breach { kind: "a panic".into(), anchor: String::new(), detail })
    })
}

/// The rule and the text of each line that has an error.
fn errors(listing: &Listing) -> BTreeSet<(Rule, String)> {
    let all = panic::catch_unwind(|| verdicts(listing)).unwrap_or_default();
    all.iter()
        .filter(|it| it.is_error())
        .map(|it| (it.rule, listing.line(it.line).into()))
        .collect()
}

fn show_smallest(listing: &Listing, breach: &Breach, judge: &dyn Fn(&Listing, usize) -> Outcome) {
    let same_breach = |listing: &Listing, runs| match judge(listing, runs) {
        Outcome::Broken(it) if it.kind == breach.kind && it.anchor == breach.anchor => Some(it),
        _ => None,
    };
    // Shrinking must not make new mistakes, which would hide the one that matters.
    let known = errors(listing);
    let still_fails =
        |it: &Listing, runs| errors(it).is_subset(&known) && same_breach(it, runs).is_some();
    // Haste can shrink to a program whose failing run is merely rare.
    let smallest = [HASTY_RUNS, THOROUGH_RUNS].into_iter().find_map(|runs| {
        let small = shrink(listing.clone(), |it| still_fails(it, runs));
        same_breach(&small, THOROUGH_RUNS).map(|breach| (small, breach))
    });
    let (listing, breach) =
        smallest.as_ref().map_or((listing, breach), |(it, breach)| (it, breach));
    for (line, number) in listing.to_string().lines().zip(1..) {
        println!("{line:56} ; {number}");
    }
    println!("{}\nThe findings:", breach.detail);
    for verdict in panic::catch_unwind(|| verdicts(listing)).unwrap_or_default() {
        println!("  {verdict}");
    }
}
