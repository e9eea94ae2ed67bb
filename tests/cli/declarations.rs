//! Mistakes in `; viua: spec` and `; viua: type` comments, and declarations across files.
//!
//! `tests/findings/declarations` has the code that contradicts a declaration.

use viua_asm::stdlib;

use crate::common::*;

const IDENTITY: &str = "\
.function: identity/1
    allocate_registers %1 local
    move %0 local %0 parameters
    return
.end
";

#[test]
fn a_mistake_is_reported_once_where_it_stands() {
    // `|` marks the place.
    for (comments, message) in [
        ("spec (|intger) -> any", "there is no type `intger`; did you mean `integer`?"),
        ("spec (any) -> vector of |Missing", "there is no type `Missing`"),
        ("spec (function |g/1) -> any", "there is no function `g/1`"),
        ("spec |integer -> any", "expected `(`"),
        ("spec (any) |any", "expected `->`"),
        ("spec (any) ->|", "expected a type"),
        ("spec (struct {a |integer}) -> any", "expected `:`"),
        ("spec (struct {a: integer|) -> any", "expected `,` or `}`"),
        ("spec (vector [text|) -> any", "expected `,` or `]`"),
        ("spec (atom 'ok) -> any|", "expected a closing `'`"),
        ("spec (any) -> any throws |Empty", "expected a tag in single quotes"),
        ("spec (any) -> any |trows 'Empty'", "did you mean `throws`?"),
        ("spec |(any, any) -> any", "declares one of 2"),
        ("spec |() -> any", "declares one of 0"),
        ("type |id = integer", "starts with a capital letter"),
        ("type Id |integer", "expected `=`"),
        ("type Id = |Id or text", "only within a struct or a vector"),
        ("type Id = integer\ntype |Id = text", "defined twice"),
        ("type Reply = text\nspec (|Relpy) -> any", "did you mean `Reply`?"),
        ("type Id = |intger\nspec (Id) -> Id", "there is no type `intger`"),
    ] {
        let comments: String = comments.lines().map(|line| format!("; viua: {line}\n")).collect();
        let mut lines = (1..).zip(comments.lines());
        let (line, column) =
            lines.find_map(|(line, text)| Some((line, text.find('|')? + 1))).unwrap();
        let start = format!("a.asm:{line}:{column}: error[invalid-declaration]: ");

        let text = comments.replace('|', "") + IDENTITY;
        for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
            let run = Project::of(&text).viua("check --format concise");
            run.reports(1, &[&start, message, ": 1 error, 0 warnings"]);
        }
    }
}

#[test]
fn every_function_of_the_standard_library_has_a_valid_declaration() {
    for module in stdlib::MODULES {
        let text = module.source.to_owned();
        let invalid = |text: &str| {
            let findings = Project::of(text).findings("");
            findings.iter().filter(|finding| finding.ends_with("invalid-declaration")).count()
        };
        assert_eq!(Project::of(&text).findings("--allow warnings"), NOTHING, "{}", module.name);

        // Spoiling them shows that each was read.
        let spoilt = text.replace("\n; viua: spec ", "\n; viua: spec ?");
        assert_eq!(invalid(&spoilt), text.matches("\n.signature:").count(), "{}", module.name);
    }
}

/// Imports `lamp`, passes `argument` to `lamp::dim/1` on line 5, and applies `usage` to its result on line 6.
fn caller(linkage: &str, argument: &str, usage: &str) -> String {
    let lines = format!(
        "frame ^[(move %0 arguments ({argument}) local)]\ncall %1 local lamp::dim/1\n{usage}\n\
         print %1 local"
    );
    format!(".import: [[{linkage}]] lamp\n{}", program(2, &lines))
}

const SPEC: &str = "; viua: type Level = integer\n; viua: spec (Level) -> Level\n";

#[test]
fn a_call_is_checked_against_the_declaration_in_an_imported_file() {
    let body = IDENTITY.replace("identity", "lamp::dim");
    let signature = ".signature: lamp::dim/1\n";
    for (linkage, function) in [("static", &*body), ("dynamic", &body), ("dynamic", signature)] {
        let project = Project::on_library_path(&[("lamp.asm", &format!("{SPEC}{function}"))]);
        let findings = |argument, usage| {
            project.write("main.asm", caller(linkage, argument, usage));
            project.findings("main.asm")
        };
        assert_eq!(findings("izero %1 local", "iinc %1 local"), NOTHING);
        assert_eq!(findings("float %1 local 0.5", "nop"), ["main.asm:5 error type-mismatch"]);
        assert_eq!(
            findings("izero %1 local", "textlength %1 local %1 local"),
            ["main.asm:6 error type-mismatch"]
        );
    }
}

#[test]
fn a_named_type_holds_in_other_files_unless_they_define_it() {
    let library = format!("{SPEC}.signature: lamp::dim/1\n");
    let project = Project::on_library_path(&[("lamp.asm", &library)]);
    let main = caller("dynamic", "izero %1 local", "nop");
    let main = format!("{main}; viua: spec () -> Level\n{LIBRARY}");
    project.write("main.asm", &main);
    assert_eq!(project.findings("main.asm --allow unused-function"), NOTHING);

    // The result of `answer/0` no longer fits, while the argument of `lamp::dim/1` still does.
    project.write("main.asm", main + "; viua: type Level = text\n");
    assert_eq!(
        project.findings("main.asm --allow unused-function"),
        ["main.asm:15 error type-mismatch"]
    );
}

#[test]
fn a_mistake_in_an_imported_file_is_located_there() {
    let project = Project::on_library_path(&[
        ("lamp.asm", "; viua: spec (intger) -> integer\n.signature: lamp::dim/1\n"),
        ("main.asm", &caller("dynamic", "izero %1 local", "nop")),
    ]);
    let parts = ["lamp.asm:1:15: error[invalid-declaration]", ": 1 error, 0 warnings"];
    project.viua("check --format concise main.asm").reports(1, &parts);
}
