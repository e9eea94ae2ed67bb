//! The formatter, and how soon the language server answers.

use std::fs;
use std::io::{self, BufReader};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::Bench;
use crate::markdown::{heading, pairs, row, time, wall};
use crate::measure::compare;

const REQUESTS: [&str; 9] = [
    "hover",
    "completion",
    "inlayHint",
    "codeAction",
    "definition",
    "references",
    "rename",
    "semanticTokens/full",
    "formatting",
];

pub fn fmt(bench: &Bench) -> io::Result<()> {
    let lines = bench.scaled(1_000_000);
    let title = format!("`viua fmt --check` against `asm --no-sa`, on {lines} lines");
    heading(&title, &["Shape", "`viua fmt`", "`asm --no-sa`", "Ratio", "In CPU time"]);
    for shape in ["real", "program"] {
        let input = bench.input(shape, lines)?;
        let formatted = input.path.with_extension("viua");
        fs::copy(&input.path, &formatted)?;
        // If this fails, so does the job that is timed.
        let _ = bench.ours("viua", &["fmt"], &formatted).run();
        let job = bench.ours("viua", &["fmt", "--check"], &formatted);
        pairs([(format!("`{shape}`"), job, bench.command("no-sa", &input))], bench.rounds());
    }
    Ok(())
}

pub fn lsp(bench: &Bench) -> io::Result<()> {
    let lines = bench.scaled(10_000);
    let input = bench.input("real", lines)?;
    let check = compare(vec![bench.command("check", &input)], bench.rounds()).remove(0);
    heading(
        &format!(
            "`viua lsp` on {lines} lines of `real`, which `viua check` does in {}",
            wall(&check)
        ),
        &["What is waited for", "First after an edit", "Against `viua check`", "Asked again"],
    );
    let mut session = Session::start(bench, &input.path)?;
    let rounds = 4 * bench.rounds();
    let against_check = |seconds: f64| match &check {
        Ok(check) => format!("{:.2}", seconds / check.wall),
        Err(_) => "-".into(),
    };
    let findings = median((0..rounds).map(|_| session.edit()).collect::<io::Result<_>>()?);
    row(&["An edit's findings".into(), time(findings), against_check(findings), "-".into()]);
    for method in REQUESTS {
        let (mut first, mut again) = (Vec::new(), Vec::new());
        for _ in 0..rounds {
            session.edit()?;
            first.push(session.ask(method)?);
            again.push(session.ask(method)?);
        }
        let (first, again) = (median(first), median(again));
        row(&[format!("`{method}`"), time(first), against_check(first), time(again)]);
    }
    session.server.kill()?;
    session.server.wait().map(drop)
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// A server with one file open, and the cursor on a callee's name in the middle of it.
struct Session {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: String,
    line: usize,
    column: usize,
    version: i32,
}

impl Session {
    fn start(bench: &Bench, path: &Path) -> io::Result<Self> {
        let text = fs::read_to_string(path)?;
        let is_call = |line: &str| line.trim_start().starts_with("call ") && line.contains('/');
        let calls: Vec<_> = text.lines().enumerate().filter(|(_, line)| is_call(line)).collect();
        let &(line, call) =
            calls.get(calls.len() / 2).ok_or(io::Error::other("no call to edit"))?;
        let column = call.find('/').unwrap_or_default();
        let uri = gen_lsp_types::Uri::from_file_path(path);
        let uri = uri.map_err(|()| io::Error::other("the input's path is relative"))?.into();

        let mut command = bench.ours("viua", &["lsp"], Path::new("--stdio")).command;
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) =
            server.stdin.take().zip(server.stdout.take()).expect("both are piped");
        let output = BufReader::new(output);
        let mut session = Self { server, input, output, uri, line, column, version: 1 };
        session.time(Request::new(0.into(), "initialize".into(), json!({ "capabilities": {} })))?;
        Message::from(Notification::new("initialized".into(), json!({})))
            .write(&mut session.input)?;
        let item = json!({ "uri": session.uri, "languageId": "viua", "version": 1, "text": text });
        session.notify("didOpen", json!({ "textDocument": item }))?;
        Ok(session)
    }

    /// The seconds from sending a message to having read the server's next.
    fn time(&mut self, message: impl Into<Message>) -> io::Result<f64> {
        let start = Instant::now();
        message.into().write(&mut self.input)?;
        let answer = Message::read(&mut self.output)?.ok_or(io::ErrorKind::UnexpectedEof)?;
        let seconds = start.elapsed().as_secs_f64();
        match answer {
            Message::Response(it) => it.response_result.map(drop).map_err(|it| it.message),
            _ => Ok(()),
        }
        .map_err(io::Error::other)?;
        Ok(seconds)
    }

    fn notify(&mut self, method: &str, params: Value) -> io::Result<f64> {
        self.time(Notification::new(format!("textDocument/{method}"), params))
    }

    /// Types a space at the end of the call's line, and waits for the findings.
    fn edit(&mut self) -> io::Result<f64> {
        self.version += 1;
        let end = json!({ "line": self.line, "character": i32::MAX });
        let change = json!({ "range": { "start": end, "end": end }, "text": " " });
        let document = json!({ "uri": self.uri, "version": self.version });
        self.notify("didChange", json!({ "textDocument": document, "contentChanges": [change] }))
    }

    fn ask(&mut self, method: &str) -> io::Result<f64> {
        let at = |line| json!({ "line": line, "character": self.column });
        let params = json!({
            "textDocument": { "uri": self.uri },
            "position": at(self.line),
            // About a screen.
            "range": { "start": at(self.line), "end": at(self.line + 50) },
            "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1 },
            "options": { "tabSize": 4, "insertSpaces": true },
            "newName": "renamed",
        });
        self.time(Request::new(self.version.into(), format!("textDocument/{method}"), params))
    }
}
