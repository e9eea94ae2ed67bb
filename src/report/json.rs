//! The `json` format, and what the other JSON formats share with it.

use std::io::{self, Write};

use serde::Serialize;

use super::Entry;
use super::locate::Region;
use super::text::{RUNNER_COMMAND, is_hidden};
use crate::diagnostic::Label;

#[derive(Serialize)]
struct Record<'a> {
    rule: &'a str,
    severity: String,
    message: &'a str,
    path: &'a str,
    #[serde(flatten)]
    place: Place,
    function: Option<&'a str>,
    label: Option<&'a str>,
    related: Vec<Remark<'a>>,
    witness: Vec<Remark<'a>>,
    note: Option<&'a str>,
    help: Option<&'a str>,
    fix: Option<Edit<'a>>,
}

#[derive(Serialize)]
struct Place {
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
struct Remark<'a> {
    message: &'a str,
    path: &'a str,
    #[serde(flatten)]
    place: Place,
}

#[derive(Serialize)]
struct Edit<'a> {
    replacement: &'a str,
    #[serde(flatten)]
    place: Place,
}

impl From<Region> for Place {
    fn from(Region { start, end }: Region) -> Self {
        Self { line: start.line, column: start.column, end_line: end.line, end_column: end.column }
    }
}

pub(super) fn write<'a>(
    out: &mut dyn Write,
    entries: impl Iterator<Item = Entry<'a>>,
) -> io::Result<()> {
    document(out, &entries.map(record).collect::<Vec<_>>())
}

fn record<'a>(entry: Entry<'a>) -> Record<'a> {
    let (finding, main) = (entry.finding, entry.place());
    let remarks = |labels: &'a [Label]| {
        let placed = entry.placed(labels);
        placed
            .map(|(at, message)| Remark { message, path: at.path(), place: at.region().into() })
            .collect()
    };
    Record {
        rule: finding.rule.name(),
        severity: finding.severity.to_string(),
        message: &finding.message,
        path: main.path(),
        place: main.region().into(),
        function: entry.function(),
        label: finding.label.as_deref(),
        related: remarks(&finding.related),
        witness: remarks(&finding.witness),
        note: finding.note.as_deref(),
        help: finding.help.as_deref(),
        fix: finding.fix.as_ref().map(|fix| Edit {
            replacement: &fix.replacement,
            place: main.locator.exact_region(entry.files.place(fix.span).span).into(),
        }),
    }
}

/// Writes a value, also escaping what JSON allows but a terminal or a CI runner would act on.
pub(super) fn document(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let text = serde_json::to_string_pretty(value)?.replace(RUNNER_COMMAND, "#\\u0023[");
    let mut written = 0;
    for (at, hidden) in text.char_indices().filter(|&(_, c)| c > '~' && is_hidden(c)) {
        write!(out, "{}\\u{:04x}", &text[written..at], hidden as u32)?;
        written = at + hidden.len_utf8();
    }
    writeln!(out, "{}", &text[written..])
}
