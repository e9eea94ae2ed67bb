//! The `github` format: workflow commands that become annotations.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::Entry;
use super::locate::Region;
use super::text::{brief, defused, visible};

pub(super) fn write(out: &mut dyn Write, entry: Entry<'_>) -> io::Result<()> {
    let (finding, place) = (entry.finding, entry.place());
    let Region { start, end } = place.region();
    let path = escape(place.path(), &[':', ',']);
    write!(out, "::{} file={path},line={},endLine={}", finding.severity, start.line, end.line)?;
    // GitHub refuses columns on an annotation of several lines.
    if start.line == end.line {
        write!(out, ",col={},endColumn={}", start.column, end.column)?;
    }
    // The log shows the message alone, so it repeats the place.
    let mut message =
        format!("{}:{}:{}: {}", place.path(), start.line, start.column, brief(&finding.message));
    for (other, text) in entry.placed(&finding.related).chain(entry.placed(&finding.witness)) {
        let (line, text) = (other.region().start.line, brief(text));
        let _ = match other.file == place.file {
            true => write!(message, "\nline {line}: {text}"),
            false => write!(message, "\n{}:{line}: {text}", other.path()),
        };
    }
    for (heading, text) in entry.remarks() {
        let _ = write!(message, "\n{heading}: {}", brief(text));
    }
    writeln!(out, ",title={}::{}", finding.rule, escape(&message, &[]))
}

fn escape(text: &str, separators: &[char]) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in defused(text).chars() {
        if matches!(c, '%' | '\r' | '\n') || separators.contains(&c) {
            let _ = write!(escaped, "%{:02X}", c as u32);
        } else {
            escaped.push(visible(c));
        }
    }
    escaped
}
