//! `viua types --states`.

use crate::common::{CLEAN, Project};

/// The first block of the analyser's page that is in `language`.
fn block(language: &str) -> &'static str {
    let page = include_str!("../../docs/analyser.md");
    page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap()
}

#[test]
fn the_worked_example_has_the_states_that_its_page_shows() {
    let run = Project::of(block("asm")).viua("types --states a.asm");
    let states = run.exits(1).stdout;
    let mut lines = states.lines();
    for shown in block("text").lines() {
        assert!(lines.any(|line| line == shown), "no {shown:?}, or out of order, in:\n{states}");
    }
}

#[test]
fn each_call_context_is_listed_with_its_own_states() {
    let text = "\
.function: main/0
    allocate_registers %1 local
    frame ^[(move %0 arguments (text %0 local \"a\") local)]
    call void identity/1
    frame ^[(move %0 arguments (integer %0 local 7) local)]
    call %0 local identity/1
    return
.end
.function: identity/1
    allocate_registers %1 local
    move %0 local %0 parameters
    return
.end
";
    insta::assert_snapshot!(Project::of(text).viua("types --states a.asm").quietly());
}

#[test]
fn the_states_have_no_other_format() {
    let run = Project::of(CLEAN).viua("types --states --format json a.asm");
    run.exits(2).says("cannot be used with");
}
