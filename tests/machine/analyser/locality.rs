//! A verdict depends on nothing but the code that it is about.

use std::collections::BTreeSet;

use fastrand::Rng;
use viua_asm::diagnostic::{Rule, Severity};

use super::campaign::{Breach, Outcome, assert_property};
use super::features::{Feature, Features};
use super::findings::{Verdict, verdicts};
use super::listing::{Body, Listing};
use super::{generator, slips};
use crate::seeds;

/// What the name of each unrelated body starts with.
const OTHER: &str = "other";
/// The features by which live code could affect the rest of a program.
const SHARED: &[Feature] = &[Feature::Globals, Feature::Messages, Feature::Watchdogs];

#[test]
fn dead_functions_change_no_verdict() {
    let make = |random: &mut Rng| {
        let mut listing = slips::program(random, Features::selected());
        listing.bodies.extend(generator::library(random, Features::selected(), OTHER).bodies);
        listing.bodies.extend(meddlers());
        listing
    };
    assert_property(seeds(100), make, |listing, _| compare(&without_others(listing), listing));
}

#[test]
fn live_functions_that_share_nothing_change_no_verdict() {
    let make = |random: &mut Rng| with_live_others(random, 1);
    assert_property(seeds(100), make, |listing, _| compare_live(listing));
}

#[test]
fn the_size_of_the_file_changes_no_verdict() {
    let make = |random: &mut Rng| with_live_others(random, 60);
    assert_property(seeds(300).step_by(100), make, |listing, _| compare_live(listing));
}

#[test]
fn the_order_of_functions_changes_no_verdict() {
    let make = |random: &mut Rng| slips::program(random, Features::selected());
    assert_property(seeds(100), make, |listing, _| {
        let (mut reversed, mut mixed) = (listing.clone(), listing.clone());
        reversed.bodies.reverse();
        mixed.bodies.sort_by_key(|body| body.name().chars().rev().collect::<String>());
        match compare(listing, &reversed) {
            Outcome::Held => compare(listing, &mixed),
            outcome => outcome,
        }
    });
}

#[test]
fn the_number_of_threads_changes_no_verdict() {
    let pools =
        [1, 4].map(|count| rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap());
    // A small file starts no threads.
    for seed in seeds(200).step_by(200) {
        let random = &mut Rng::with_seed(seed);
        let mut listing = with_live_others(random, 100);
        (0..100).for_each(|_| slips::slip(&mut listing, random));
        let [one, many] = pools.each_ref().map(|pool| pool.install(|| verdicts(&listing)));
        assert!(!one.is_empty() && !one.iter().any(Verdict::is_fatal), "seed {seed}: {one:?}");
        assert_eq!(one, many, "seed {seed}");
    }
}

/// Functions that would change what others may assume, if anything ran them.
fn meddlers() -> [Body; 2] {
    let function = |name: &str, code: &str| Body {
        header: format!(".function: {OTHER}_{name}\nallocate_registers %3 local"),
        steps: code.lines().map(String::from).collect(),
    };
    let stores: String = (1..8).map(|it| format!("string %{it} global \"x\"\n")).collect();
    let meddle = format!(
        "frame %1\nwatchdog {OTHER}_watchdog/1\n{stores}move %1 local %0 parameters\n\
         send %1 (string %2 \"x\")\nself %1\nsend %1 (bits %2 0x01)\nreturn"
    );
    [function("meddle/1", &meddle), function("watchdog/1", "halt\nreturn")]
}

/// A program with a slip, whose main function ends by starting some correct, unrelated ones.
fn with_live_others(random: &mut Rng, count: usize) -> Listing {
    let mut listing = slips::program(random, Features::selected());
    // Deferred calls run after the rest of main, so they would depend on a call's returning.
    let may_call = !listing.lines().any(|line| line.starts_with("defer"));
    for number in 0..count {
        let prefix = format!("{OTHER}{number}_");
        let other = generator::library(random, Features::selected().without(SHARED), &prefix);
        let op = if may_call && random.bool() { "call" } else { "process" };
        let start =
            format!("frame %1\ncopy %0 arguments %15 local\n{op} void {}", other.bodies[0].name());
        let main = &mut listing.bodies[0].steps;
        main.insert(main.len() - 1, start);
        listing.bodies.extend(other.bodies);
    }
    listing
}

/// The program as it was before the unrelated code was added, with each line still in its place.
fn without_others(listing: &Listing) -> Listing {
    let mut alone = listing.clone();
    alone.bodies.retain(|body| !body.name().starts_with(OTHER));
    for step in alone.bodies.iter_mut().flat_map(|body| &mut body.steps) {
        if step.contains(OTHER) {
            *step = "nop\n".repeat(step.lines().count());
        }
    }
    alone
}

fn compare_live(listing: &Listing) -> Outcome {
    let alone = without_others(listing);
    // A frame that a slip leaves pending would meet the frame of the added call.
    match verdicts(&alone).iter().any(|it| it.rule == Rule::InvalidFrame) {
        true => Outcome::Vacuous,
        false => compare(&alone, listing),
    }
}

/// A verdict, by its body and its line in that.
type Placed<'a> = ((&'a str, usize), Rule, Severity);

/// The verdicts on the program's own bodies. Nothing, if it does not assemble.
fn placed_verdicts(listing: &Listing) -> Option<BTreeSet<Placed<'_>>> {
    let all = verdicts(listing);
    let placed = all.iter().map(|it| (listing.place(it.line), it.rule, it.severity));
    let own = placed.filter(|((body, _), ..)| !body.starts_with(OTHER));
    (!all.iter().any(Verdict::is_fatal)).then(|| own.collect())
}

fn compare(before: &Listing, after: &Listing) -> Outcome {
    let Some((old, new)) = placed_verdicts(before).zip(placed_verdicts(after)) else {
        return Outcome::Vacuous;
    };
    let lost: Vec<_> = old.difference(&new).collect();
    let gained: Vec<_> = new.difference(&old).collect();
    let kind = match (lost.first(), gained.first()) {
        (Some((_, rule, severity)), _) => format!("{severity}[{rule}] is lost"),
        (None, Some((_, rule, severity))) => format!("{severity}[{rule}] appears"),
        (None, None) => return Outcome::Held,
    };
    let order: Vec<_> = after.bodies.iter().map(Body::name).collect();
    let detail = format!("With the bodies {order:?}\nit loses {lost:?}\nand gains {gained:?}");
    Outcome::Broken(Breach { kind, anchor: String::new(), detail })
}
