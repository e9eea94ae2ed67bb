//! Writes findings out, with one small renderer for each format. Knows nothing of how they were
//! found.
//!
//! Every format takes time in proportion to the number of findings, however large the file or
//! long the line, and keeps paths and source text from acting on a terminal or a CI runner.

mod excerpt;
mod full;
mod github;
mod gitlab;
mod json;
mod locate;
pub mod run;
mod sarif;
mod text;

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use self::locate::{Files, Place};
pub(crate) use self::text::{counted, printable};
use crate::diagnostic::{Finding, Label, Outline, Severity};
use crate::source::{Position, Source, Sources};
use crate::{Checked, CheckedFiles};

/// A way to write findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Each finding with the source that explains it.
    Full,
    /// One line for each finding.
    Concise,
    /// A JSON array.
    Json,
    /// SARIF 2.1.0, for code scanning.
    Sarif,
    /// GitHub Actions annotations.
    Github,
    /// A GitLab Code Quality report.
    Gitlab,
}

impl Format {
    /// Whether it is meant to be read by people, so that other text may stand beside it.
    pub fn is_for_people(self) -> bool {
        matches!(self, Self::Full | Self::Concise)
    }

    /// Whether its reader takes paths to start at the root of the repository.
    pub fn is_for_forge(self) -> bool {
        matches!(self, Self::Sarif | Self::Github | Self::Gitlab)
    }
}

/// The findings of one run.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    /// The files that their spans lie in.
    pub sources: &'a Sources,
    /// What is wrong with those.
    pub findings: &'a [Finding],
    /// Their functions.
    pub outline: &'a Outline,
    /// Why some of the work could not be done, for the formats that have a place for it.
    pub failures: &'a [String],
    /// What to call a file.
    pub path_of: fn(&Source) -> String,
}

impl<'a> Report<'a> {
    /// A report without failures, which calls each file by its name.
    pub fn new(sources: &'a Sources, findings: &'a [Finding], outline: &'a Outline) -> Self {
        Self { sources, findings, outline, failures: &[], path_of: |source| source.name().into() }
    }
}

impl<'a> From<&'a Checked> for Report<'a> {
    fn from(checked: &'a Checked) -> Self {
        Self::new(&checked.sources, &checked.findings, &checked.outline)
    }
}

impl<'a> From<&'a CheckedFiles> for Report<'a> {
    fn from(checked: &'a CheckedFiles) -> Self {
        Self::new(&checked.sources, &checked.findings, &checked.outline)
    }
}

/// Writes a report. `colour` matters only to the formats for people.
///
/// # Errors
///
/// Those of `out`.
pub fn write(
    out: &mut dyn Write,
    format: Format,
    colour: bool,
    report: Report<'_>,
) -> io::Result<()> {
    let (files, outline) = (&Files::new(report.sources, report.path_of), report.outline);
    let mut entries = report.findings.iter().map(|finding| Entry { files, outline, finding });
    let palette = Palette { colour };
    match format {
        Format::Full => full::write(out, palette, entries),
        Format::Concise => entries.try_for_each(|entry| concise(out, palette, entry)),
        Format::Json => json::write(out, entries),
        Format::Sarif => sarif::write(out, entries, report.failures),
        Format::Github => entries.try_for_each(|entry| github::write(out, entry)),
        Format::Gitlab => gitlab::write(out, entries),
    }
}

/// A finding, with what it takes to say where it is.
#[derive(Clone, Copy)]
struct Entry<'a> {
    files: &'a Files<'a>,
    outline: &'a Outline,
    finding: &'a Finding,
}

impl<'a> Entry<'a> {
    /// The main location.
    fn place(&self) -> Place<'a> {
        self.files.place(self.finding.span)
    }

    /// The labels that lie in a source, each with its place.
    fn placed(&self, labels: &'a [Label]) -> impl Iterator<Item = (Place<'a>, &'a str)> + use<'a> {
        let (files, labels) = (self.files, labels.iter().filter(|label| label.is_in_source()));
        labels.map(move |label| (files.place(label.span), label.text.as_str()))
    }

    fn function(&self) -> Option<&'a str> {
        let span = Some(self.finding.span).filter(|_| !self.place().is_whole_file())?;
        self.outline.around(span.start).map(|(_, name)| name)
    }

    /// The note and the help, each with its heading.
    fn remarks(&self) -> impl Iterator<Item = (&'static str, &'a str)> + use<'a> {
        [("note", &self.finding.note), ("help", &self.finding.help)]
            .into_iter()
            .filter_map(|(heading, text)| Some((heading, text.as_deref()?)))
    }
}

#[derive(Clone, Copy)]
struct Palette {
    colour: bool,
}

impl Palette {
    fn bold(self, colour: Option<AnsiColor>) -> Style {
        if self.colour {
            Style::new().bold().fg_color(colour.map(Into::into))
        } else {
            Style::new()
        }
    }

    /// Writes `error[rule]: message` and ends the line.
    fn headline(self, out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
        let Finding { severity, rule, .. } = finding;
        let loud = self.bold(Some(match severity {
            Severity::Error => AnsiColor::Red,
            Severity::Warning => AnsiColor::Yellow,
        }));
        let (bold, message) = (self.bold(None), text::brief(&finding.message));
        writeln!(out, "{loud}{severity}[{rule}]{loud:#}{bold}: {message}{bold:#}")
    }
}

fn concise(out: &mut dyn Write, palette: Palette, entry: Entry<'_>) -> io::Result<()> {
    let place = entry.place();
    let Position { line, column } = place.region().start;
    // GitHub's runner takes a line that starts with `::` for a command.
    let shield = if place.path().trim_start().starts_with("::") { "./" } else { "" };
    write!(out, "{shield}{}:{line}:{column}: ", printable(place.path()))?;
    palette.headline(out, entry.finding)
}
