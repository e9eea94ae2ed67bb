//! Code actions and formatting. Each edit is applied, and must have the effect that it promises.

use serde_json::{Value, json};

use crate::client::{Client, items, strings};
use crate::common::{CLEAN, FAILS, LIBRARY, WARNS, program};

/// Applies the action with this title, and gives the new text, which must have no findings.
#[track_caller]
fn apply(text: &str, place: &str, title: &str) -> String {
    let mut client = Client::of(text);
    let actions = client.ask("codeAction", place);
    let action = items(&actions).iter().find(|action| action["title"] == title);
    let action = action.unwrap_or_else(|| panic!("only {:?}", strings(&actions, "title")));
    let new = client.edited("a.viua", &action["edit"]["changes"][client.uri("a.viua")]);
    assert_eq!(client.replace("a.viua", text, &new), [""; 0], "{new}");
    new
}

#[test]
fn a_fix_is_offered_anywhere_on_its_line() {
    let text = CLEAN.replace("%0 local", "%0 local 0 %1");
    assert_eq!(apply(&text, "|    izero", "Remove `0 %1`"), CLEAN);
    assert_eq!(Client::of(&text).ask("codeAction", "|    return"), json!([]));
}

#[test]
fn each_suggestion_is_an_edit_of_the_misspelt_word() {
    let right =
        program(2, ".name: 1 total\nizero %total static\n.mark: show\nif %total static show +1");
    let right =
        right.replace(".mark: show", ".mark: show\n    nop").replace("%2 local", "%1 local");
    for (good, bad, meant) in [
        ("izero %total", "izreo %total", "izero"),
        ("izero %total", "izero %totl", "total"),
        ("izero %total static", "izero %total statc", "static"),
        ("static show", "static shwo", "show"),
        (".mark: show", ".makr: show", ".mark:"),
        (".mark: show", "show:", ".mark: show"),
    ] {
        let text = right.replace(good, bad);
        assert_eq!(apply(&text, &format!("|{bad}"), &format!("Change to `{meant}`")), right);
    }
    let comment = WARNS.replace("halt", "halt ; viua: allow(final-hlat)");
    apply(&comment, "|halt", "Change to `final-halt`");
    let call = format!("{LIBRARY}{}", program(1, "frame %0\ncall void anwser/0"));
    apply(&call, "|call", "Change to `answer/0`");
    let fill = "struct %1 local\nstructinsert %1 local (atom %2 local 'name') local (izero %3 local) local";
    let key =
        program(4, &format!("{fill}\natom %2 local 'nmae'\nstructremove void %1 local %2 local"));
    apply(&key, "|structremove", "Change to `name`");
}

#[test]
fn a_finding_is_silenced_by_a_comment_in_the_style_of_the_file() {
    let text = WARNS.replace('\n', "\r\n").replace("    ", "\t");
    let silenced = apply(&text, "ha|lt", "Silence `final-halt` on this line");
    assert!(silenced.contains("\r\n\t; viua: allow(final-halt)\r\n\thalt\r\n"));

    let in_literal = program(2, "print (text %1 local \"a\n\\q\") local");
    apply(&in_literal, "|\\q", "Silence `misleading-literal` in this function");

    let fatal = Client::of(FAILS).ask("codeAction", "|izreo");
    assert_eq!(strings(&fatal, "title"), ["Change to `izero`"]);
}

#[test]
fn the_inferred_type_can_be_declared_once() {
    let declared = apply(LIBRARY, "ans|wer", "Declare the inferred type of `answer/0`");
    assert!(declared.starts_with("; viua: spec () -> integer"), "{declared}");
    assert_eq!(Client::of(&declared).ask("codeAction", "ans|wer"), json!([]));

    let mut client = Client::of(LIBRARY);
    let mut params = client.at("a.viua", "ans|wer");
    params["context"]["only"] = json!(["quickfix"]);
    assert_eq!(client.request("textDocument/codeAction", params), json!([]));
}

#[test]
fn a_declaration_brings_its_named_types_and_never_a_finding() {
    let declare_all = |text: &str| {
        let mut client = Client::of(text);
        for header in text.lines().filter(|line| line.starts_with(".function:")) {
            for action in items(&client.ask("codeAction", &format!("|{header}"))) {
                let old = client.text("a.viua");
                let new = client.edited("a.viua", &action["edit"]["changes"][client.uri("a.viua")]);
                assert_eq!(client.replace("a.viua", &old, &new), [""; 0], "{new}");
            }
        }
        client.text("a.viua")
    };
    assert!(
        declare_all(include_str!("../../sample/programs/expr_tree.asm")).contains("viua: type ")
    );
    assert!(
        declare_all(include_str!("../../sample/programs/option_find.asm")).contains("viua: spec ")
    );
}

#[test]
fn formatting_edits_only_the_white_space_that_is_wrong() {
    let mut client =
        Client::of("\n.function: f/0\r\n\r\n\ttext %1  \"😀  \"\r\n    return\r\n.end");
    let edits = client.ask("formatting", "|");
    let expected = ".function: f/0\r\n    text %1 \"😀  \"\r\n    return\r\n.end\r\n";
    assert_eq!((client.edited("a.viua", &edits).as_str(), items(&edits).len()), (expected, 4));
    assert_eq!(Client::of(".function: f/0\nprint (").ask("formatting", "|"), Value::Null);
}
