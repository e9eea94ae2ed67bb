//! The `github` format: workflow commands that become annotations.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::Entry;
use super::locate::Region;
use super::text::{brief, visible};

pub(super) fn write(out: &mut dyn Write, entry: Entry<'_>) -> io::Result<()> {
    let Entry { file, locator, finding } = entry;
    let Region { start, end } = locator.region(finding.span);
    let path = escape(file.path, &[':', ',']);
    write!(out, "::{} file={path},line={},endLine={}", finding.severity, start.line, end.line)?;
    // GitHub refuses columns on an annotation of several lines.
    if start.line == end.line {
        write!(out, ",col={},endColumn={}", start.column, end.column)?;
    }
    // The log shows the message alone, so it repeats the place.
    let mut message =
        format!("{}:{}:{}: {}", file.path, start.line, start.column, brief(&finding.message));
    for label in finding.related.iter().chain(&finding.witness).filter(|l| l.is_in_source()) {
        let line = locator.region(label.span).start.line;
        let _ = write!(message, "\nline {line}: {}", brief(&label.text));
    }
    for (heading, text) in entry.remarks() {
        let _ = write!(message, "\n{heading}: {}", brief(text));
    }
    writeln!(out, ",title={}::{}", finding.rule, escape(&message, &[]))
}

fn escape(text: &str, separators: &[char]) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if matches!(c, '%' | '\r' | '\n') || separators.contains(&c) {
            let _ = write!(escaped, "%{:02X}", c as u32);
        } else {
            escaped.push(visible(c));
        }
    }
    escaped
}
