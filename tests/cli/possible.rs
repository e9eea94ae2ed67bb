//! The selector `possible`, for the faults that are not proved.

use crate::common::*;

/// Has a possible `empty-register` on line 5, and a `final-halt`, which is no fault, on line 8.
const DOUBTFUL: &str = "\
.function: main/0
    allocate_registers %3 local
    integer %1 local 0
    if %1 local +1 done
    print %2 local
    .mark: done
    izero %0 local
    halt
.end
";

#[test]
fn it_is_an_exception_to_warnings_and_a_named_rule_is_one_to_both() {
    let (error, warning, hidden) = (Some("error"), Some("warning"), None);
    for (rules, flags, fault, lint) in [
        ("", "", warning, warning),
        ("", "--deny possible", error, warning),
        ("", "--allow possible", hidden, warning),
        ("", "--deny warnings", error, error),
        ("", "--allow warnings", hidden, hidden),
        ("", "--warn possible --deny warnings", warning, error),
        ("", "--deny possible --allow warnings", error, hidden),
        ("", "--deny possible,final-halt", error, error),
        ("", "--warn empty-register --deny possible", warning, warning),
        ("", "--deny empty-register --allow possible", error, warning),
        ("", "--deny possible --allow possible", error, warning),
        ("possible = 'deny'", "", error, warning),
        ("possible = 'allow'", "", hidden, warning),
        ("possible = 'warn'\nwarnings = 'deny'", "", warning, error),
        ("possible = 'deny'\nempty-register = 'allow'", "", hidden, warning),
        ("possible = 'deny'", "--warn possible", warning, warning),
        ("possible = 'warn'", "--deny warnings", error, error),
        ("possible = 'allow'", "--deny warnings", hidden, error),
        ("warnings = 'allow'", "--deny possible", error, hidden),
    ] {
        let project =
            Project::new(&[("viua.toml", &format!("[rules]\n{rules}")), ("a.asm", DOUBTFUL)]);
        let expected = [
            fault.map(|level| format!("a.asm:5 {level} empty-register")),
            lint.map(|level| format!("a.asm:8 {level} final-halt")),
        ];
        let expected: Vec<_> = expected.into_iter().flatten().collect();
        assert_eq!(project.findings(flags), expected, "{rules} {flags}");
    }
}

#[test]
fn it_leaves_a_proved_fault_of_the_same_rule_alone() {
    let project = Project::of(&program(2, "print %1 local"));
    for flags in ["--allow possible", "--warn possible"] {
        assert_eq!(project.findings(flags), ["a.asm:3 error empty-register"]);
    }
}

#[test]
fn an_override_sets_it_for_its_files() {
    let config = "rules = { possible = 'deny', final-halt = 'allow' }
        [[overrides]]
        files = ['old']
        rules = { possible = 'allow' }";
    let project =
        Project::new(&[("viua.toml", config), ("a.asm", DOUBTFUL), ("old/b.asm", DOUBTFUL)]);
    assert_eq!(project.findings(""), ["a.asm:5 error empty-register"]);
}

#[test]
fn a_possible_fault_stops_the_build_only_when_denied() {
    let project = Project::of(DOUBTFUL);
    project.asm("a.asm --deny possible").exits(1).says("error[empty-register]");
    assert_eq!(project.names(), ["a.asm"]);
    project.asm("a.asm").exits(0).says("warning[empty-register]");
    assert_eq!(project.names(), ["a.asm", "a.out"]);
}

#[test]
fn a_misspelling_gets_a_suggestion() {
    let project = Project::of(CLEAN);
    project.viua("check --deny posible").exits(2).says("did you mean `possible`?");
    project.write("viua.toml", "[rules]\nposible = 'deny'");
    project.viua("check").exits(2).says("viua.toml:2:1").says("did you mean `possible`?");
}
