//! A listing, as plain text for a terminal.

use std::fmt::{self, Write};
use std::io;

use anstyle::{AnsiColor, Style};

use super::Listing;
use super::listing::Remark;
use super::project::noted_types;
use crate::diagnostic::Severity;
use crate::report::printable;

const TAB_WIDTH: usize = 4;
/// The column of the source at which types stand, unless the line is longer.
const TYPE_COLUMN: usize = 52;

/// The numbered source, with types beside its lines and findings under them.
///
/// # Errors
///
/// Those of `out`.
pub fn listing(out: &mut dyn io::Write, listing: &Listing<'_>, colour: bool) -> io::Result<()> {
    let codes = |style: Style| match colour {
        true => (style.to_string(), format!("{style:#}")),
        false => Default::default(),
    };
    let (types, reset) = codes(AnsiColor::Cyan.on_default());
    let digits = listing.line_count().to_string().len();
    listing.write_in_pieces(out, |numbers, out| {
        let mut belief = String::new();
        for line in listing.lines(numbers) {
            write!(out, "{:>digits$} |", line.number)?;
            let width = push_source(out, listing.source.slice(line.span));
            listing.beliefs(&line, &mut belief)?;
            if !belief.is_empty() {
                out.extend(std::iter::repeat_n(' ', TYPE_COLUMN.saturating_sub(width).max(2)));
                out.extend([&types, "; ", &*printable(&belief), &reset]);
            }
            out.push('\n');
            for finding in line.findings {
                let (loud, _) = codes(match finding.severity {
                    Severity::Error => AnsiColor::Red.on_default().bold(),
                    Severity::Warning => AnsiColor::Yellow.on_default().bold(),
                });
                let (severity, rule) = (finding.severity, finding.rule);
                let message = printable(&finding.message);
                writeln!(out, "{:digits$} = {loud}{severity}[{rule}]{reset}: {message}", "")?;
                listing.remarks(finding).try_for_each(|it| write_remark(out, digits, &it))?;
            }
        }
        Ok(())
    })?;
    let named = noted_types(listing.checked);
    named
        .iter()
        .try_for_each(|named| writeln!(out, "{types}; {}{reset}", printable(&named.to_string())))
}

fn write_remark(out: &mut String, indent: usize, remark: &Remark<'_>) -> fmt::Result {
    write!(out, "{:indent$}     ", "")?;
    remark.line.map_or(Ok(()), |line| write!(out, "line {line}: "))?;
    writeln!(out, "{}", printable(&remark.message))
}

/// Writes a line with its tabs expanded, and returns its width.
fn push_source(out: &mut String, text: &str) -> usize {
    let text = text.trim_ascii_end();
    out.extend((!text.is_empty()).then_some(' '));
    let mut width = 0;
    for (index, part) in text.split('\t').enumerate() {
        let gap = if index == 0 { 0 } else { TAB_WIDTH - width % TAB_WIDTH };
        let part = printable(part);
        out.extend(std::iter::repeat_n(' ', gap));
        out.push_str(&part);
        width +=
            gap + if part.is_ascii() { part.len() } else { textwrap::core::display_width(&part) };
    }
    width
}
