//! The `gitlab` format: a Code Quality report.

use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::locate::Region;
use super::{Entry, json};

#[derive(Serialize)]
struct Issue<'a> {
    description: String,
    check_name: &'a str,
    fingerprint: String,
    severity: &'a str,
    location: Location<'a>,
}

#[derive(Serialize)]
struct Location<'a> {
    path: &'a str,
    lines: Lines,
}

#[derive(Serialize)]
struct Lines {
    begin: usize,
    end: usize,
}

pub(super) fn write<'a>(
    out: &mut dyn Write,
    entries: impl Iterator<Item = Entry<'a>>,
) -> io::Result<()> {
    let mut occurrences = FxHashMap::default();
    let issues = entries.map(|entry| {
        let (path, finding) = (entry.place().path(), entry.finding);
        let (rule, function) = (finding.rule.name(), entry.function().unwrap_or_default());
        let occurrence = occurrences.entry((rule, path, function)).or_insert(0_usize);
        *occurrence += 1;
        let Region { start, end } = entry.place().region();
        Issue {
            description: format!("{rule}: {}", finding.message),
            check_name: rule,
            // No line number, so that an edit elsewhere does not make the finding look new.
            fingerprint: fingerprint(&[rule, path, function, &occurrence.to_string()]),
            severity: if finding.is_error() { "major" } else { "minor" },
            location: Location { path, lines: Lines { begin: start.line, end: end.line } },
        }
    });
    json::document(out, &issues.collect::<Vec<_>>())
}

/// 64-bit FNV-1a, which unlike the standard hasher is the same in every build.
fn fingerprint(parts: &[&str]) -> String {
    let bytes = parts.iter().flat_map(|part| part.bytes().chain([0]));
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    });
    format!("{hash:016x}")
}
