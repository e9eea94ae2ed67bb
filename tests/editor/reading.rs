//! What helps to read code: hovers, hints, symbols, folding and colours.

use serde_json::{Value, json};

use crate::client::{Client, items, strings};
use crate::common::program;

const TEXT: &str = "\
; Adds *one*.
; viua: allow-function(unused-value)
.function: next/1
    allocate_registers %2 local
    .name: 1 number
    move %number local %0 parameters
    iinc %number local
    move %0 local %number local
    return
.end

.function: main/0
    allocate_registers %3 local
    text %2 local \"😀
é\"
    print %2 local
    frame ^[
        (move %0 arguments (izero %1 local) local)
    ]
    call %1 local next/1
    try
    enter .block: show
        .mark: start
        print %1 local
        leave
    .end
    izero %0 local
    return
.end
";

fn hover(client: &mut Client, place: &str) -> String {
    client.ask("hover", place)["contents"]["value"].as_str().unwrap_or("nothing").into()
}

#[test]
fn a_register_shows_its_type_there_and_where_the_value_was_made() {
    let mut client = Client::of(TEXT);
    assert_eq!(hover(&mut client, "text %|2"), "%2 local: text");
    assert_eq!(
        hover(&mut client, "iinc %num|ber").lines().next(),
        Some("%number local: integer  ; register 1")
    );
    let made = "%number local: integer  ; register 1\n\nMade on line 6:\n\nmove %number local %0 parameters";
    assert_eq!(hover(&mut client, "%0 local %num|ber"), made);
    assert_eq!(hover(&mut client, "1 num|ber"), ".name: 1 number");
    assert_eq!(hover(&mut client, "; Ad|ds"), "nothing");
}

#[test]
fn a_changed_value_is_shown_as_it_is_afterwards_and_a_wrong_one_as_it_is() {
    let lines = "struct %1\natom %2 'k'\nstructinsert %1 %2 (text %3 \"a\")\niinc %1";
    let mut client = Client::of(&program(4, lines));
    for place in ["structinsert %|1", "iinc %|1"] {
        assert_eq!(hover(&mut client, place).lines().next(), Some("%1 local: struct {k: text}"));
    }
}

#[test]
fn a_function_shows_its_signature_and_its_comment_as_text() {
    let markdown = json!({ "textDocument": { "hover": { "contentFormat": ["markdown"] } } });
    let mut client = Client::with(&[], markdown);
    client.open("a.viua", TEXT);
    let expected = "```viua\nnext/1: (integer) -> integer\n```\n\nAdds \\*one\\*\\.";
    assert_eq!(hover(&mut client, "local ne|xt/1"), expected);
    assert_eq!(
        hover(&mut Client::of(TEXT), ": |next/1"),
        "next/1: (integer) -> integer\n\nAdds *one*."
    );
}

#[test]
fn a_native_function_shows_the_comment_of_its_description() {
    let text = ".import: [[dynamic]] std::io\n.signature: std::io::stdin::getline/0\n";
    let shown = hover(&mut Client::of(text), "get|line");
    assert!(shown.starts_with("std::io::stdin::getline/0") && shown.contains("\n\n"), "{shown}");
}

#[test]
fn an_instruction_shows_its_entry() {
    let mut client = Client::of(&TEXT.replace("izero %0 local", "istore %0 local 0"));
    let entry = hover(&mut client, "ii|nc");
    assert!(entry.starts_with("iinc <") && entry.contains("integer"), "{entry}");
    assert!(hover(&mut client, ".ma|rk:").starts_with(".mark: "));
    assert!(hover(&mut client, "ist|ore").contains("`istore T N` is `integer T N`"));
}

#[test]
fn hints_give_signatures_and_written_types_within_the_range() {
    let mut client = Client::of(TEXT);
    let mut params = client.document("a.viua");
    params["range"] =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 15, "character": 0 } });
    let hints = client.request("textDocument/inlayHint", params);
    let edits = items(&hints).iter().map(|hint| {
        let range = json!({ "start": hint["position"], "end": hint["position"] });
        json!({ "range": range, "newText": format!("«{}»", hint["label"].as_str().unwrap()) })
    });
    let shown = client.edited("a.viua", &edits.collect());
    for line in [
        "next/1«: (integer) -> integer»",
        "move %0 local«: integer» %number local\n",
        "text %2 local«: text» ",
    ] {
        assert!(shown.contains(line), "no {line} in {shown}");
    }
    assert!(!shown[shown.find("frame").unwrap()..].contains('«'));
}

#[test]
fn symbols_are_a_tree_for_a_client_that_takes_one() {
    fn outline(symbols: &Value) -> String {
        let describe = |it: &Value| match it.get("children") {
            Some(children) => format!("{} [{}]", it["name"].as_str().unwrap(), outline(children)),
            None => it["name"].as_str().unwrap().into(),
        };
        items(symbols).iter().map(describe).collect::<Vec<_>>().join(", ")
    }
    let trees = json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } });
    let mut client = Client::with(&[], trees);
    client.open("a.viua", TEXT);
    assert_eq!(
        outline(&client.ask("documentSymbol", "|")),
        "next/1 [number], main/0 [show [start]]"
    );
    let flat = Client::of(TEXT).ask("documentSymbol", "|");
    assert_eq!(strings(&flat, "name"), ["next/1", "number", "main/0", "show", "start"]);
    assert_eq!(flat[2]["location"]["range"]["end"], json!({ "line": 28, "character": 4 }));
}

#[test]
fn workspace_symbols_come_from_buffers_and_from_files_that_are_not_ignored() {
    let function = |name| format!(".function: {name}/0\nreturn\n.end\n");
    let mut client = Client::new(&[
        ("a.viua", &function("next_on_disk")),
        ("lib/b.asm", &function("neat_text")),
        ("ignored/c.asm", &function("next")),
        (".gitignore", "ignored\n"),
    ]);
    client.open("a.viua", TEXT);
    let found = client.request("workspace/symbol", json!({ "query": "NEXT" }));
    assert_eq!(strings(&found, "name"), ["next/1", "neat_text/0"]);
    assert_eq!(client.name(&found[1]["location"]["uri"]), "lib/b.asm");
}

#[test]
fn bodies_comments_and_long_statements_fold() {
    let ranges = Client::of(TEXT).ask("foldingRange", "|");
    let lines = |it: &Value| (it["startLine"].as_u64().unwrap(), it["endLine"].as_u64().unwrap());
    let lines: Vec<_> = items(&ranges).iter().map(lines).collect();
    assert_eq!(lines, [(0, 1), (2, 8), (11, 27), (13, 14), (16, 18), (21, 24)]);
    assert_eq!(ranges[0]["kind"], "comment");
}

#[test]
fn each_token_has_its_role_and_lies_on_one_line() {
    let mut client = Client::of(TEXT);
    let legend = client.greeting["capabilities"]["semanticTokensProvider"]["legend"].clone();
    let data = client.ask("semanticTokens/full", "|")["data"].clone();
    let numbers: Vec<_> = items(&data).iter().map(|it| it.as_u64().unwrap()).collect();
    let (mut line, mut start, mut tokens) = (0, 0, Vec::new());
    for token in numbers.chunks(5) {
        (line, start) = (line + token[0], if token[0] == 0 { start + token[1] } else { token[1] });
        let at = |character| json!({ "line": line, "character": character });
        let text =
            client.slice("a.viua", &json!({ "start": at(start), "end": at(start + token[2]) }));
        let kind = legend["tokenTypes"][token[3] as usize].as_str().unwrap();
        tokens.push(format!("{text} {kind}{}", if token[4] == 1 { "!" } else { "" }));
    }
    let expected = [
        "; Adds *one*. comment",
        ".function: macro",
        "next/1 function!",
        "next/1 function",
        "iinc keyword",
        "number variable!",
        "%number variable",
        "parameters modifier",
        "1 number",
        "\"😀 string",
        "é\" string",
        "start label!",
    ];
    for token in expected {
        assert!(tokens.iter().any(|it| it == token), "no {token} in {tokens:#?}");
    }
    assert_eq!(client.ask("semanticTokens/range", "ii|nc")["data"], json!([6, 4, 4, 0, 0]));
}
