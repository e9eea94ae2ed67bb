//! A client for the real server. A test fails on any message that it did not ask for.

use std::collections::HashMap;
use std::io::BufReader;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use gen_lsp_types::Uri;
use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

use crate::common::{Project, VIUA};

/// Only a hung server takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Marks the cursor in a piece of text.
const CURSOR: char = '|';

pub struct Client {
    pub project: Project,
    /// The answer to `initialize`.
    pub greeting: Value,
    server: Child,
    input: ChildStdin,
    output: Receiver<Message>,
    requests: i32,
    /// The version and text of each open document, by name.
    buffers: HashMap<String, (i32, String)>,
}

impl Client {
    /// A client that declares no capabilities, in a folder with these files.
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with(files, json!({}))
    }

    /// One with `a.viua` open, whose findings are of no interest.
    pub fn of(text: &str) -> Self {
        let mut client = Self::new(&[]);
        client.open("a.viua", text);
        client
    }

    pub fn with(files: &[(&str, &str)], capabilities: Value) -> Self {
        let project = Project::new(files);
        let mut command = project.command(VIUA, "lsp");
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut stdout) =
            (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut stdout) {
                sender.send(message).ok();
            }
        });
        let (greeting, buffers) = (Value::Null, HashMap::new());
        let mut client = Self { project, greeting, server, input, output, requests: 0, buffers };
        let params = json!({ "rootUri": client.uri(""), "capabilities": capabilities });
        client.greeting = client.request("initialize", params);
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, name: &str) -> String {
        let folder = self.project.path("").canonicalize().unwrap();
        Uri::from_file_path(folder.join(name)).unwrap().into()
    }

    pub fn name(&self, uri: &Value) -> String {
        uri.as_str().unwrap().trim_start_matches(&self.uri("")).trim_start_matches('/').into()
    }

    /// A file's text as the editor has it.
    pub fn text(&self, name: &str) -> String {
        self.buffers.get(name).map_or_else(
            || self.project.text(name).trim_start_matches('\u{feff}').into(),
            |(_, text)| text.clone(),
        )
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    #[track_caller]
    pub fn receive(&mut self) -> Message {
        self.output.recv_timeout(PATIENCE).expect("the server is silent")
    }

    /// Sends a request without waiting, and gives its number.
    pub fn send(&mut self, method: &str, params: Value) -> i32 {
        self.requests += 1;
        let request = Request::new(self.requests.into(), method.into(), params);
        Message::from(request).write(&mut self.input).unwrap();
        self.requests
    }

    #[track_caller]
    pub fn response(&mut self, id: i32) -> Result<Value, ResponseError> {
        match self.receive() {
            Message::Response(response) if response.id == id.into() => response.response_result,
            other => panic!("expected a response, but got {other:#?}"),
        }
    }

    #[track_caller]
    pub fn try_request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let id = self.send(method, params);
        self.response(id)
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap()
    }

    /// The parameters of the next message, which must have this method.
    #[track_caller]
    pub fn expect(&mut self, wanted: &str) -> Value {
        match self.receive() {
            Message::Notification(Notification { method, params })
            | Message::Request(Request { method, params, .. })
                if method == wanted =>
            {
                params
            }
            other => panic!("expected {wanted}, but got {other:#?}"),
        }
    }

    /// The next message, which must be the diagnostics of this file's latest version.
    #[track_caller]
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let params = self.expect("textDocument/publishDiagnostics");
        assert_eq!(self.name(&params["uri"]), name, "{params:#}");
        assert_eq!(params["version"], json!(self.buffers.get(name).map(|(version, _)| version)));
        params["diagnostics"].as_array().unwrap().clone()
    }

    /// The same, each as its rule and the text under it.
    #[track_caller]
    pub fn findings(&mut self, name: &str) -> Vec<String> {
        let describe = |it: &Value, client: &Self| {
            format!("{} {}", it["code"].as_str().unwrap_or("-"), client.slice(name, &it["range"]))
        };
        self.diagnostics(name).iter().map(|it| describe(it, self)).collect()
    }

    pub fn open_as(&mut self, name: &str, language: &str, text: &str) {
        self.buffers.insert(name.into(), (1, text.into()));
        let item =
            json!({ "uri": self.uri(name), "languageId": language, "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
    }

    #[track_caller]
    pub fn open(&mut self, name: &str, text: &str) -> Vec<String> {
        self.open_as(name, "viua", text);
        self.findings(name)
    }

    /// Tells the server of `changes` that lead to `text`.
    pub fn change(&mut self, name: &str, text: &str, changes: Value) {
        let version = self.buffers[name].0 + 1;
        self.buffers.insert(name.into(), (version, text.into()));
        let document = json!({ "uri": self.uri(name), "version": version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
    }

    /// Replaces the first `old` by `new`, as an incremental change.
    #[track_caller]
    pub fn replace(&mut self, name: &str, old: &str, new: &str) -> Vec<String> {
        let text = self.text(name);
        let start = text.find(old).unwrap();
        let range =
            json!({ "start": position(&text, start), "end": position(&text, start + old.len()) });
        self.change(name, &text.replacen(old, new, 1), json!([{ "range": range, "text": new }]));
        self.findings(name)
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        self.notify("textDocument/didClose", self.document(name));
    }

    pub fn document(&self, name: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    /// Parameters for every request about a place. `place` is text of the file, with a cursor in it.
    #[track_caller]
    pub fn at(&self, name: &str, place: &str) -> Value {
        let text = self.text(name);
        let start = text.find(&place.replace(CURSOR, "")).expect("no such place");
        self.at_position(name, position(&text, start + place.find(CURSOR).unwrap()))
    }

    pub fn at_position(&self, name: &str, position: Value) -> Value {
        json!({
            "textDocument": { "uri": self.uri(name) },
            "position": position,
            "range": { "start": position, "end": position },
            "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false },
            "options": { "tabSize": 8, "insertSpaces": false },
            "newName": "renamed",
        })
    }

    /// Asks `textDocument/METHOD` about a place in `a.viua`.
    #[track_caller]
    pub fn ask(&mut self, method: &str, place: &str) -> Value {
        self.request(&format!("textDocument/{method}"), self.at("a.viua", place))
    }

    /// The text in a range of a file.
    pub fn slice(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        text[offset(&text, &range["start"])..offset(&text, &range["end"])].into()
    }

    /// Each location as `name:line text`, with lines counted from 1.
    pub fn places(&self, locations: &Value) -> Vec<String> {
        let describe = |location: &Value| {
            let (name, range) = (self.name(&location["uri"]), &location["range"]);
            let line = range["start"]["line"].as_u64().unwrap() + 1;
            format!("{name}:{line} {}", self.slice(&name, range))
        };
        items(locations).iter().map(describe).collect()
    }

    /// A file's text after some edits.
    pub fn edited(&self, name: &str, edits: &Value) -> String {
        let original = self.text(name);
        let mut edits: Vec<_> = items(edits).iter().collect();
        edits.sort_by_key(|edit| offset(&original, &edit["range"]["start"]));
        edits.iter().rev().fold(original.clone(), |mut text, edit| {
            let [start, end] = ["start", "end"].map(|it| offset(&original, &edit["range"][it]));
            text.replace_range(start..end, edit["newText"].as_str().unwrap());
            text
        })
    }

    /// Sends `exit`, and gives the server's status.
    pub fn exit(&mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        let rest: Vec<_> = self.output.iter().collect();
        assert!(rest.is_empty(), "unexpected messages: {rest:#?}");
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.server.kill().ok();
        } else if self.server.try_wait().unwrap().is_none() {
            self.request("shutdown", Value::Null);
            assert_eq!(self.exit(), Some(0));
        }
    }
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}"))
}

/// One field of each item of a list.
pub fn strings(list: &Value, field: &str) -> Vec<String> {
    items(list).iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
}

/// The position of a byte offset, in UTF-16.
pub fn position(text: &str, offset: usize) -> Value {
    let before = text[..offset].replace("\r\n", "\n").replace('\r', "\n");
    let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
    json!({ "line": before.matches('\n').count(), "character": column })
}

#[track_caller]
fn offset(text: &str, wanted: &Value) -> usize {
    let offsets = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
    let mut offsets =
        offsets.filter(|&it| !(text[..it].ends_with('\r') && text[it..].starts_with('\n')));
    offsets.find(|&it| position(text, it) == *wanted).expect("the text has no such position")
}
