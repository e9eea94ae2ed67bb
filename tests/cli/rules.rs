//! `viua explain`, its examples, and the page made from them.

use viua_asm::diagnostic::{Explanation, Rule, rules_page};

use crate::common::*;

/// The rules that `asm` reports for an example.
fn broken_by(example: &str) -> Vec<String> {
    let project = Project::new(&[]);
    project
        .write("a.asm", example.split("<E9>").map(str::as_bytes).collect::<Vec<_>>().join(&0xe9));
    let run = project.asm("a.asm --format json --deny warnings");
    assert_eq!(project.path("a.out").exists(), run.status == Some(0));
    let findings = Run { stdout: run.stderr.clone(), ..run }.findings();
    findings.iter().map(|found| found.rsplit(' ').next().unwrap().into()).collect()
}

#[test]
fn analysis_agrees_with_both_examples_of_every_rule() {
    let wrong = Rule::ALL.iter().filter_map(|rule| {
        let Explanation { why, failing, corrected } = rule.explanation();
        let (failing, corrected) = (broken_by(&failing), broken_by(&corrected));
        let is_right = !why.is_empty() && failing == [rule.name()] && corrected.is_empty();
        (!is_right)
            .then(|| format!("{rule}: failing has {failing:?}, corrected has {corrected:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "see src/diagnostic/explanations:\n{wrong}");
}

#[test]
fn the_rules_page_is_current() {
    let is_current = include_str!("../../docs/rules.md") == rules_page();
    assert!(is_current, "run `cargo run --bin viua explain --all > docs/rules.md`");
}

#[test]
fn explain_shows_a_rule_or_lists_them() {
    let project = Project::new(&[]);
    insta::assert_snapshot!(project.viua("explain empty-register").exits(0).stdout);
    let list = project.viua("explain").exits(0).stdout;
    assert!(Rule::names().all(|name| list.lines().any(|line| line.starts_with(name))));
    project.viua("explain empty-regsiter").exits(2).says("did you mean `empty-register`?");
}
