//! The `sarif` format: SARIF 2.1.0, with what GitHub code scanning requires of it.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::locate::{self, Place};
use super::{Entry, json::document};
use crate::diagnostic::Rule;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// GitHub refuses a whole report if a run has more results than this.
const MAX_RESULTS: usize = 25_000;

/// Everything but RFC 3986's unreserved characters and the slash.
const RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Serialize)]
struct Log {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    tool: Value,
    invocations: [Value; 1],
    column_kind: &'static str,
    results: Vec<Outcome>,
}

/// SARIF's `result`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    rule_id: &'static str,
    rule_index: usize,
    level: String,
    message: Message,
    locations: [Location; 1],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related_locations: Vec<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code_flows: Option<[CodeFlow; 1]>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CodeFlow {
    thread_flows: [ThreadFlow; 1],
}

#[derive(Serialize)]
struct ThreadFlow {
    locations: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    location: Location,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<usize>,
    physical_location: PhysicalLocation,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<Message>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: ArtifactLocation,
    region: Region,
}

#[derive(Serialize)]
struct ArtifactLocation {
    uri: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: usize,
    start_column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
struct Message {
    text: String,
}

impl Message {
    /// In SARIF, `{0}` is a placeholder and `[text](target)` a link, even in plain text.
    fn new(text: &str) -> Self {
        let mut text = text.replace('{', "{{").replace('}', "}}");
        if text.contains("](") {
            text = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
        }
        Self { text }
    }
}

pub(super) fn write<'a>(
    out: &mut dyn Write,
    entries: impl Iterator<Item = Entry<'a>>,
    failures: &[String],
) -> io::Result<()> {
    let tool = json!({ "driver": {
        "name": "viua",
        "version": env!("CARGO_PKG_VERSION"),
        "semanticVersion": env!("CARGO_PKG_VERSION"),
        "rules": Rule::ALL.iter().map(|&rule| descriptor(rule)).collect::<Value>(),
    }});
    let notice = |level, text: &str| json!({ "level": level, "message": Message::new(text) });
    let mut notices: Vec<_> = failures.iter().map(|failure| notice("error", failure)).collect();
    let mut entries: Vec<_> = entries.collect();
    if entries.len() > MAX_RESULTS {
        let total = entries.len();
        let text = format!("This report has only {MAX_RESULTS} of {total} findings, errors first.");
        notices.push(notice("warning", &text));
        entries.sort_by_key(|entry| entry.finding.severity);
        entries.truncate(MAX_RESULTS);
    }
    let invocation = json!({ "executionSuccessful": failures.is_empty(), "toolExecutionNotifications": notices });
    let results = entries.into_iter().map(outcome).collect();
    let run = Run { tool, invocations: [invocation], column_kind: "unicodeCodePoints", results };
    document(out, &Log { schema: SCHEMA, version: "2.1.0", runs: [run] })
}

fn descriptor(rule: Rule) -> Value {
    let manual = rule.manual();
    json!({
        "id": rule.name(),
        "shortDescription": { "text": rule.summary() },
        "fullDescription": { "text": rule.explanation().why.replace('\n', " ") },
        "help": { "text": manual, "markdown": manual },
        "defaultConfiguration": { "level": rule.severity().to_string() },
    })
}

fn outcome(entry: Entry<'_>) -> Outcome {
    let finding = entry.finding;
    let location = |place: Place<'_>, text: Option<&str>| {
        let scheme = if place.path().starts_with('/') { "file://" } else { "" };
        let uri = format!("{scheme}{}", utf8_percent_encode(place.path(), RESERVED));
        let locate::Region { start, end } = place.region();
        let region = Region {
            start_line: start.line,
            start_column: start.column,
            end_line: end.line,
            end_column: end.column,
        };
        let artifact_location = ArtifactLocation { uri };
        let physical_location = PhysicalLocation { artifact_location, region };
        Location { id: None, physical_location, message: text.map(Message::new) }
    };
    let labelled = |labels| entry.placed(labels).map(|(place, text)| location(place, Some(text)));

    let related = labelled(&finding.related).zip(1..);
    let code_flows = (!finding.witness.is_empty()).then(|| {
        let fault = location(entry.place(), Some(&finding.message));
        let steps = labelled(&finding.witness).chain([fault]);
        let locations = steps.map(|location| Step { location }).collect();
        [CodeFlow { thread_flows: [ThreadFlow { locations }] }]
    });
    let text = entry.remarks().fold(finding.message.clone(), |text, (heading, remark)| {
        format!("{text}\n{heading}: {remark}")
    });
    Outcome {
        rule_id: finding.rule.name(),
        rule_index: finding.rule as usize,
        level: finding.severity.to_string(),
        message: Message::new(&text),
        locations: [location(entry.place(), finding.label.as_deref())],
        related_locations: related.map(|(place, id)| Location { id: Some(id), ..place }).collect(),
        code_flows,
    }
}
