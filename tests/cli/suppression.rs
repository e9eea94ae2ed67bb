//! `; viua: allow(...)` comments.

use crate::common::*;

/// The line and rule of each finding, on which both commands must agree.
fn found(text: &str) -> Vec<String> {
    let project = Project::of(text);
    let findings = project.findings("");
    let assembled = project.asm("-c a.asm --format json");
    assert_eq!(assembled.stderr, project.viua("check --format json").stdout, "`asm` disagrees");
    findings.iter().map(|found| found.replace("a.asm:", "").replace(" warning", "")).collect()
}

/// Two functions that end in `halt`, on lines 4 and 8, with comments in the given slots.
fn halting([before, inside, beside]: [&str; 3]) -> String {
    format!(
        "{before}\n.function: a/0\n{inside}\nhalt {beside}\n.end\n.function: b/0\n\nhalt\n.end\n"
    )
}

#[test]
fn a_comment_silences_its_own_scope_alone() {
    assert_eq!(found(&halting(["", "", ""])), ["4 final-halt", "8 final-halt"]);
    for comments in [
        ["", "", "; viua: allow(final-halt)"],
        ["", "", "--viua:allow ( final-halt, ) because (really)"],
        ["", ";; viua: allow(final-halt)", ""],
        ["", "; viua: allow-function(final-halt)", ""],
        ["; viua: allow-function(final-halt)", "", ""],
    ] {
        assert_eq!(found(&halting(comments)), ["8 final-halt"], "{comments:?}");
    }
    assert_eq!(found(&halting(["", "", "; viua: allow-file(final-halt)"])), NOTHING);
}

#[test]
fn a_comment_on_its_own_line_reaches_past_other_comments() {
    assert_eq!(found(&WARNS.replace("halt", "; viua: allow(final-halt)\n\n; why\nhalt")), NOTHING);
}

#[test]
fn a_comment_on_its_own_line_reaches_past_marks_and_names() {
    let allow = "; viua: allow(final-halt)";
    for above in [".mark: a", ".name: 0 b", ".mark: a ; why\n\n; and\n.name: 0 b"] {
        assert_eq!(found(&WARNS.replace("halt", &format!("{allow}\n{above}\nhalt"))), NOTHING);
    }
    let beside = WARNS.replace("halt", &format!(".mark: a {allow}\nhalt"));
    assert_eq!(found(&beside), ["4 unused-suppression", "5 final-halt"]);
}

#[test]
fn a_function_includes_its_nested_blocks() {
    let body = "try\nenter .block: b\nprint (string %1 local \"\\q\") local\nleave\n.end";
    assert_eq!(found(&program(2, body)), ["5 misleading-literal"]);
    assert_eq!(
        found(&program(2, &format!("{body}\n; viua: allow-function(misleading-literal)"))),
        NOTHING
    );
}

#[test]
fn other_text_is_no_request() {
    let lines = "print (text %1 local \"; viua: allow(nope)\") local ; see viua: allow(nope)\n; viua::io(x)";
    assert_eq!(found(&program(2, lines)), NOTHING);
}

#[test]
fn a_comment_that_silences_nothing_is_reported() {
    let both = ["1 unused-suppression", "4 final-halt", "8 final-halt"];
    assert_eq!(found(&halting(["; viua: allow(final-halt)", "", ""])), both);
    assert_eq!(found(&halting(["; viua: allow-file(empty-swap)", "", ""])), both);
    assert_eq!(
        found(&format!("{LIBRARY}; viua: allow-function(final-halt)")),
        ["6 unused-suppression"]
    );
    assert_eq!(
        found(&format!("; viua: allow(final-halt, unused-suppression)\n{LIBRARY}")),
        NOTHING
    );
    assert_eq!(
        found(&format!("; viua: allow-file(unused-suppression)\n{LIBRARY}")),
        ["1 unused-suppression"]
    );
}

#[test]
fn a_comment_is_not_blamed_for_what_was_not_looked_for() {
    let comment = "; viua: allow-file(unused-value)\n";
    assert_eq!(found(&format!("{comment}{FAILS}")), ["4 error unknown-instruction"]);
    assert_eq!(Project::of(&format!("{comment}{CLEAN}")).asm("a.asm --no-sa").exits(0).stderr, "");
    let project = Project::of(&format!("; viua: allow-file(final-halt)\n{WARNS}"));
    assert_eq!(project.findings("--allow final-halt"), NOTHING);
}

#[test]
fn a_malformed_comment_is_reported() {
    for comment in [
        "allow",
        "allow()",
        "allow(final-halt",
        "alow(final-halt)",
        "allow(final-hlat)",
        "allow(,)",
    ] {
        assert_eq!(
            found(&format!("; viua: {comment}\n{LIBRARY}")),
            ["1 invalid-suppression"],
            "{comment}"
        );
    }
}

#[test]
fn a_request_after_other_text_is_reported() {
    let text = halting(["", "", "; on purpose; viua: allow(final-halt)"]);
    assert_eq!(found(&text), ["4 final-halt", "4 invalid-suppression", "8 final-halt"]);
}

#[test]
fn an_error_that_prevents_a_module_cannot_be_silenced() {
    let text = format!("; viua: allow-file(unknown-instruction)\n{FAILS}");
    assert_eq!(found(&text), ["4 error unknown-instruction"]);
}

#[test]
fn analysis_errors_can_be_silenced() {
    let project = Project::of(&program(2, "print %1 local ; viua: allow(empty-register)"));
    assert_eq!(project.asm("a.asm").exits(0).stderr, "");
    assert_eq!(project.names(), ["a.asm", "a.out"]);
}
