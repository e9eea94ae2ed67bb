//! The life of a session, positions, and input that must not kill the server.

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

use crate::client::{Client, position};
use crate::common::{CLEAN, FAILS, program};

const REQUESTS: [&str; 15] = [
    "hover",
    "inlayHint",
    "completion",
    "signatureHelp",
    "definition",
    "references",
    "documentHighlight",
    "prepareRename",
    "rename",
    "documentSymbol",
    "foldingRange",
    "semanticTokens/full",
    "semanticTokens/range",
    "codeAction",
    "formatting",
];

/// Every kind of token and statement, with a byte order mark, CRLF and wide characters.
const AWKWARD: &str = "\u{feff}.import: [[dynamic]] std::io\r
; 😀 é\r
.function: [[x]] f/1\r
\t.name: %iota né\r
    .mark: top\r
    frame ^[(move %0 arguments *(ptr %2 %né)) ; c\r
        ]\r
    text %1 \"😀\r
é\" 0\r
    structat %3 %1 (atom %2 'k')\r
    try\r
    enter .block: b\r
        if @né top +1\r
        leave\r
    .end\r
    tailcall f/1\r
.end";

/// Sends every request. Only a rename may be refused, and none may fail.
fn survive(client: &mut Client, position: Value) {
    let params = client.at_position("a.viua", position);
    let ids = REQUESTS.map(|method| client.send(&format!("textDocument/{method}"), params.clone()));
    for (method, id) in REQUESTS.into_iter().zip(ids) {
        if let Err(error) = client.response(id) {
            let is_refusal =
                method.ends_with("ename") && error.code == ErrorCode::RequestFailed as i32;
            assert!(is_refusal, "{method} at {params}: {error:?} in {:?}", client.text("a.viua"));
        }
    }
}

fn offsets(text: &str) -> impl Iterator<Item = usize> {
    text.char_indices().map(|(offset, _)| offset).chain([text.len()])
}

const SAMPLES: [&str; 3] = [
    include_str!("../../sample/hello.asm"),
    include_str!("../../sample/2017/counter.asm"),
    AWKWARD,
];

#[test]
fn every_request_survives_every_truncation() {
    let mut client = Client::of("");
    for text in SAMPLES {
        for end in offsets(text) {
            client.change("a.viua", &text[..end], json!([{ "text": text[..end] }]));
            assert!(client.diagnostics("a.viua").iter().all(|found| found["code"].is_string()));
            survive(&mut client, position(text, end));
        }
    }
}

#[test]
fn every_request_survives_every_offset() {
    let cut = AWKWARD.find("'k'").unwrap() + 2;
    for text in [AWKWARD, &AWKWARD[..cut], &AWKWARD.replace('\n', "")] {
        let mut client = Client::of(text);
        offsets(text).for_each(|offset| survive(&mut client, position(text, offset)));
        // Inside a surrogate pair, past a line's end, and past the last line.
        for (line, character) in [(1, 3), (0, 9999), (9999, 0), (u32::MAX, u32::MAX)] {
            survive(&mut client, json!({ "line": line, "character": character }));
        }
    }
}

#[test]
fn columns_count_utf16_unless_the_client_takes_utf8() {
    let text = program(2, "text %1 local \"😀é\" 0\nprint %1 local");
    let utf8 = json!({ "general": { "positionEncodings": ["utf-16", "utf-8"] } });
    for (capabilities, encoding, column) in [(json!({}), "utf-16", 24), (utf8, "utf-8", 27)] {
        let mut client = Client::with(&[], capabilities);
        assert_eq!(client.greeting["capabilities"]["positionEncoding"], encoding);
        client.open_as("a.viua", "viua", &text);
        assert_eq!(client.diagnostics("a.viua")[0]["range"]["start"]["character"], column);
    }
}

#[test]
fn the_changes_of_one_edit_apply_in_their_order() {
    let change = |line, start, end, text| {
        let at = |character| json!({ "line": line, "character": character });
        json!({ "range": { "start": at(start), "end": at(end) }, "text": text })
    };
    let expected = FAILS.replace("    izreo", "    ; 😀\n    izreo").replace("return", "retrun");
    let upwards =
        [change(3, 4, 10, "retrun"), change(2, 0, 0, "    ; 😀\n"), change(3, 4, 9, "izreo")];
    let downwards = [change(2, 4, 9, "; 😀\n    izreo"), change(4, 4, 999, "retrun")];
    for changes in [json!(upwards), json!(downwards)] {
        let mut client = Client::of(CLEAN);
        client.change("a.viua", &expected, changes);
        let found = client.findings("a.viua");
        assert_eq!(found, ["unknown-instruction izreo", "unknown-instruction retrun"]);
    }
}

#[test]
fn a_wrong_request_gets_an_error_and_a_wrong_notification_is_ignored() {
    let mut client = Client::of(CLEAN);
    let mut code = |method, params| client.try_request(method, params).unwrap_err().code;
    assert_eq!(code("textDocument/moniker", json!({})), ErrorCode::MethodNotFound as i32);
    assert_eq!(code("textDocument/hover", json!({ "a": 1 })), ErrorCode::InvalidParams as i32);
    client.notify("textDocument/didChange", json!([1]));
    client.notify("$/unknown", Value::Null);
    client.notify("textDocument/didClose", client.document("never-opened.viua"));
    let closed = client.at_position("never-opened.viua", position("", 0));
    assert_eq!(client.request("textDocument/hover", closed), Value::Null);
}

#[test]
fn the_status_tells_whether_there_was_a_shutdown() {
    assert_eq!(Client::new(&[]).exit(), Some(1));
    let mut client = Client::new(&[]);
    client.request("shutdown", Value::Null);
    let late = client.try_request("workspace/symbol", json!({ "query": "" }));
    assert_eq!(late.unwrap_err().code, ErrorCode::InvalidRequest as i32);
    assert_eq!(client.exit(), Some(0));
}

#[test]
fn a_capable_client_is_asked_to_watch_files_and_to_refresh_hints() {
    let capabilities = json!({ "workspace": {
        "didChangeWatchedFiles": { "dynamicRegistration": true },
        "inlayHint": { "refreshSupport": true },
    }});
    let mut client = Client::with(&[], capabilities);
    assert!(client.expect("client/registerCapability").to_string().contains("**/viua.toml"));
    client.open("a.viua", CLEAN);
    client.notify("textDocument/didSave", client.document("a.viua"));
    assert!(
        matches!(client.receive(), Message::Request(it) if it.method == "workspace/inlayHint/refresh")
    );
    client.findings("a.viua");
}
