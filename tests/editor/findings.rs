//! Findings as you type.

use serde_json::json;

use crate::client::Client;
use crate::common::{CLEAN, FAILS, LIBRARY, WARNS, program};

const NONE: [&str; 0] = [];

/// Increments what `answer/0` of the module `library` gives.
fn importer() -> String {
    let lines = "frame %0\ncall %1 local answer/0\niinc %1 local\nprint %1 local";
    format!(".import: [[static]] library\n{}", program(2, lines))
}

#[test]
fn they_follow_the_buffer_and_are_cleared_on_close() {
    let mut client = Client::new(&[("a.viua", CLEAN)]);
    assert_eq!(client.open("a.viua", FAILS), ["unknown-instruction izreo"]);
    assert_eq!(client.replace("a.viua", "izreo", "izero"), NONE);
    assert_eq!(client.replace("a.viua", "return", "halt"), ["final-halt halt"]);
    client.close("a.viua");
    assert_eq!(client.findings("a.viua"), NONE);
}

#[test]
fn one_stands_alone_and_has_its_witness_as_related_places() {
    let lines = "receive %1 local infinity\nif %1 local +1 skip\nizero %2 local\n.mark: skip\nprint %2 local";
    let mut client = Client::new(&[]);
    client.open_as("a.viua", "viua", &program(3, lines).replace("main/0", "worker/0"));
    let [found] = &client.diagnostics("a.viua")[..] else { panic!("expected one finding") };
    assert_eq!((&found["code"], &found["source"]), (&json!("empty-register"), &json!("viua")));
    let related = found["relatedInformation"].as_array().unwrap();
    let places = client.places(&related.iter().map(|it| it["location"].clone()).collect());
    assert!(places.iter().any(|place| place.starts_with("a.viua:4 ")), "{places:?}");

    client.open_as("b.viua", "viua", WARNS);
    let warning = &client.diagnostics("b.viua")[0];
    assert_eq!(warning["severity"], 2);
    assert!(warning["message"].as_str().unwrap().contains("\nhelp: use `return`"));
}

#[test]
fn a_broken_line_hides_only_what_it_might_have_written() {
    let text =
        program(4, "intger %1 local 1\nadd %2 local %1 local (\nprint %2 local\nprint %3 local");
    let found = Client::new(&[]).open("a.viua", &text);
    assert_eq!(
        found,
        ["unknown-instruction intger", "invalid-syntax (", "empty-register %3 local"]
    );
}

#[test]
fn an_unsaved_library_changes_the_findings_of_its_importer() {
    let mut client = Client::new(&[("library.viua", LIBRARY)]);
    assert_eq!(client.open("a.viua", &importer()), NONE);
    assert_eq!(client.open("library.viua", LIBRARY), NONE);
    assert_eq!(client.findings("a.viua"), NONE);

    assert_eq!(client.replace("library.viua", "integer %0 local 42", "text %0 local \"x\""), NONE);
    assert_eq!(client.findings("a.viua"), ["type-mismatch %1 local"]);

    // Closing it throws the edit away.
    client.close("library.viua");
    assert_eq!(client.findings("library.viua"), NONE);
    assert_eq!(client.findings("a.viua"), NONE);
}

#[test]
fn those_of_an_imported_file_last_while_its_importer_is_open() {
    let library = format!("\u{feff}.info: key \"é\\q\"\n{LIBRARY}");
    let mut client = Client::new(&[("library.asm", &library)]);
    assert_eq!(client.open("a.viua", &importer()), NONE);
    assert_eq!(client.findings("library.asm"), ["misleading-literal \\q"]);
    client.close("a.viua");
    assert_eq!(client.findings("a.viua"), NONE);
    assert_eq!(client.findings("library.asm"), NONE);
}

#[test]
fn an_import_is_found_anywhere_in_the_workspace_as_a_last_resort() {
    let mut client = Client::new(&[("vendor/library.viua", LIBRARY)]);
    assert_eq!(client.open("app/a.viua", &importer()), NONE);
}

#[test]
fn a_missing_import_is_found_once_it_is_opened() {
    let mut client = Client::new(&[]);
    assert_eq!(client.open("a.viua", &importer()), ["invalid-import library"]);
    assert_eq!(client.open("library.viua", LIBRARY), NONE);
    assert_eq!(client.findings("a.viua"), NONE);
}

#[test]
fn the_configuration_is_read_afresh() {
    let mut client = Client::new(&[]);
    assert_eq!(client.open("a.viua", WARNS), ["final-halt halt"]);
    client.project.write("viua.toml", "[rules]\nfinal-halt = \"allow\"\n");
    assert_eq!(client.replace("a.viua", "halt", "halt "), NONE);

    client.project.write("viua.toml", "[rules]\nfinal-halt = \"deny\"\n");
    let change = json!({ "uri": client.uri("viua.toml"), "type": 2 });
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [change] }));
    assert_eq!(client.diagnostics("a.viua")[0]["severity"], 1);
}

#[test]
fn a_faulty_configuration_is_shown_once_and_hides_no_file() {
    let mut client = Client::new(&[("viua.toml", "rulez = 1\n")]);
    client.open_as("a.viua", "viua", CLEAN);
    let message = client.expect("window/showMessage")["message"].to_string();
    assert!(message.contains("viua.toml:1:1: unknown key `rulez`"), "{message}");
    assert!(client.diagnostics("a.viua")[0]["message"].to_string().contains("was not checked"));
    assert_eq!(client.replace("a.viua", "return", "return "), ["- "]);

    client.project.write("viua.toml", "");
    client.notify("textDocument/didSave", client.document("a.viua"));
    assert_eq!(client.findings("a.viua"), NONE);
}

#[test]
fn another_assemblers_file_has_none() {
    let x86 = "section .text\n_start:\n    mov eax, 1\n";
    let mut client = Client::new(&[("project/viua.toml", "")]);
    for (name, text, has_findings) in
        [("x86.asm", x86, false), ("ours.asm", FAILS, true), ("project/new.asm", x86, true)]
    {
        client.open_as(name, "asm", text);
        assert_eq!(!client.findings(name).is_empty(), has_findings, "{name}");
    }
}

#[test]
fn a_buffer_that_has_no_file_is_checked() {
    let mut client = Client::new(&[]);
    let item =
        json!({ "uri": "untitled:Untitled-1", "languageId": "viua", "version": 1, "text": FAILS });
    client.notify("textDocument/didOpen", json!({ "textDocument": item }));
    let published = client.expect("textDocument/publishDiagnostics");
    assert_eq!(published["uri"], "untitled:Untitled-1");
    assert_eq!(published["diagnostics"][0]["code"], "unknown-instruction");
}
