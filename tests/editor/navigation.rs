//! Definitions, references, highlights and renaming.

use serde_json::{Value, json};

use crate::client::{Client, items};
use crate::common::program;

const MAIN: &str = "\
.import: [[static]] library
.function: main/0
    allocate_registers %3 local
    izero (.name: %iota count) local
    .mark: again
    frame %0
    call %2 local answer/0
    try
    enter .block: inner
        .mark: again
        print %count local
        if %2 local again +1
        leave
    .end
    try
    enter shared
    if %count local again +1
    print (izero %2 local) local
    izero %0 local
    return
.end
.function: other/0
    allocate_registers %2 local
    .name: 1 count
    print (izero %count local) local
    return
.end
";

const LIBRARY: &str = "\
.function: answer/0
    allocate_registers %1 local
    integer %0 local 42
    return
.end
.block: shared
    leave
.end
";

/// `user.asm` imports the library, and is half typed. `stranger.asm` has an `answer/0` of its own.
fn project() -> Client {
    let user = ".import: [[dynamic]] library\n.signature: answer/0\n.block: b\ncall (answer/0\n";
    let mut client =
        Client::new(&[("library.viua", LIBRARY), ("user.asm", user), ("stranger.asm", LIBRARY)]);
    client.open("a.viua", MAIN);
    client
}

fn places(method: &str, place: &str) -> Vec<String> {
    let mut client = project();
    let found = client.ask(method, place);
    client.places(&found)
}

#[test]
fn a_name_leads_to_its_definition() {
    assert_eq!(places("definition", "ans|wer/0"), ["library.viua:1 answer/0"]);
    assert_eq!(places("definition", "enter shared|"), ["library.viua:6 shared"]);
    assert_eq!(places("definition", "]] lib|rary"), ["library.viua:1 "]);
    assert_eq!(places("definition", "%2 local a|gain"), ["a.viua:10 again"]);
    assert_eq!(places("definition", "%count local a|gain"), ["a.viua:5 again"]);
    assert_eq!(places("definition", "print |%count"), ["a.viua:4 count"]);
    assert_eq!(project().ask("definition", "fra|me"), Value::Null);
}

#[test]
fn a_numbered_register_leads_to_where_its_value_was_made() {
    let mut client = Client::of(&program(2, "izero %1 local\ntext %1 local \"a\"\nprint %1 local"));
    let found = client.ask("definition", "print %|1");
    assert_eq!(client.places(&found), ["a.viua:4 text %1 local \"a\""]);
}

#[test]
fn a_signature_leads_to_the_only_definition_in_the_workspace() {
    let mut client = Client::new(&[("linked/by/hand.asm", LIBRARY)]);
    client.open("a.viua", ".signature: answer/0\n");
    let found = client.ask("definition", "ans|wer");
    assert_eq!(client.places(&found), ["linked/by/hand.asm:1 answer/0"]);
}

#[test]
fn references_are_those_that_mean_the_same() {
    let all = [
        "a.viua:7 answer/0",
        "library.viua:1 answer/0",
        "user.asm:2 answer/0",
        "user.asm:4 answer/0",
    ];
    assert_eq!(places("references", "ans|wer/0"), all);
    assert_eq!(
        places("references", "iota co|unt"),
        ["a.viua:4 count", "a.viua:11 count", "a.viua:17 count"]
    );

    let mut client = project();
    let mut params = client.at("a.viua", "%count local a|gain");
    params["context"]["includeDeclaration"] = json!(false);
    let found = client.request("textDocument/references", params);
    assert_eq!(client.places(&found), ["a.viua:17 again"]);
}

#[test]
fn highlights_tell_writes_from_reads() {
    let mut client = project();
    let mut lines = |place| {
        let found = client.ask("documentHighlight", place);
        let kind = |it: &Value| if it["kind"] == 3 { "write" } else { "read" };
        let describe = |it: &Value| format!("{} {}", it["range"]["start"]["line"], kind(it));
        items(&found).iter().map(describe).collect::<Vec<_>>()
    };
    assert_eq!(lines("if %|2"), ["6 write", "11 read", "17 write"]);
    assert_eq!(lines("%2 local a|gain"), ["9 write", "11 read"]);
}

fn rename(client: &mut Client, place: &str, name: &str) -> Result<Vec<(String, String)>, String> {
    let mut params = client.at("a.viua", place);
    params["newName"] = json!(name);
    let edit = client.try_request("textDocument/rename", params).map_err(|error| error.message)?;
    let changes = edit["changes"].as_object().unwrap().iter();
    let names = changes.map(|(uri, edits)| (client.name(&json!(uri)), edits));
    let mut files: Vec<_> =
        names.map(|(name, edits)| (name.clone(), client.edited(&name, edits))).collect();
    files.sort();
    Ok(files)
}

#[test]
fn a_function_is_renamed_in_every_file_that_means_it() {
    let mut client = project();
    let range = client.ask("prepareRename", "ans|wer/0");
    assert_eq!(client.slice("a.viua", &range), "answer/0");
    let expected = ["a.viua", "library.viua", "user.asm"]
        .map(|name| (name.into(), client.text(name).replace("answer/0", "deep::thought/0")));
    for typed in ["deep::thought/0", "deep::thought"] {
        assert_eq!(rename(&mut client, "ans|wer/0", typed).unwrap(), expected);
    }
}

#[test]
fn a_local_name_is_renamed_in_its_scope() {
    let mut client = project();
    let mut renamed = |place, name| rename(&mut client, place, name).unwrap().remove(0).1;
    assert_eq!(renamed("print %co|unt", "%total"), MAIN.replacen("count", "total", 3));
    assert_eq!(renamed(": in|ner", "nested"), MAIN.replace("inner", "nested"));
    let outer = MAIN.replacen("again", "top", 1).replace("%count local again", "%count local top");
    assert_eq!(renamed(".mark: ag|ain", "top"), outer);
}

#[test]
fn a_rename_that_would_change_the_program_is_refused() {
    let mut client = project();
    for (place, name, reason) in [
        ("ans|wer/0", "answer/1", "number of parameters"),
        ("ans|wer/0", "other/0", "already in use in a.viua"),
        (": ot|her/0", "answer/0", "already in use"),
        ("ans|wer/0", "two words", "not a valid name"),
        ("print %co|unt", "iota", "not a valid name"),
        (".mark: ag|ain", "local", "not a valid name"),
        ("]] lib|rary", "other", "named by its file"),
    ] {
        let refusal = rename(&mut client, place, name).unwrap_err();
        assert!(refusal.contains(reason), "{name}: {refusal}");
    }
    client.replace("a.viua", "enter shared", "enter main/0__nested__inner");
    assert!(rename(&mut client, ": in|ner", "x").unwrap_err().contains("made from this name"));
    client.replace("a.viua", "answer/0", "missing/0");
    assert!(rename(&mut client, "mis|sing/0", "x").unwrap_err().contains("no source"));
}
