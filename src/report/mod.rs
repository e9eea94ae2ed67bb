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
mod sarif;
mod text;

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use self::locate::Locator;
pub use self::text::{counted, printable};
use crate::diagnostic::{Finding, Outline, Severity};
use crate::source::{Position, Source};

/// A way to write findings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each finding with the source that explains it
    #[default]
    Full,
    /// One line for each finding
    Concise,
    /// A JSON array
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// GitHub Actions annotations
    Github,
    /// A GitLab Code Quality report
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

/// The findings of one source.
#[derive(Clone, Copy, Debug)]
pub struct FileReport<'a> {
    /// What to call the file.
    pub path: &'a str,
    /// Its text.
    pub source: &'a Source,
    /// What is wrong with it.
    pub findings: &'a [Finding],
    /// Its functions.
    pub outline: &'a Outline,
}

/// Writes one report of all the files. `colour` matters only to the formats for people.
///
/// # Errors
///
/// Those of `out`.
pub fn write(
    out: &mut dyn Write,
    format: Format,
    colour: bool,
    files: &[FileReport<'_>],
) -> io::Result<()> {
    let files: Vec<_> = files.iter().map(|file| (file, Locator::new(file.source))).collect();
    let mut entries = files.iter().flat_map(|(file, locator)| {
        file.findings.iter().map(move |finding| Entry { file, locator, finding })
    });
    let palette = Palette { colour };
    match format {
        Format::Full => full::write(out, palette, entries),
        Format::Concise => entries.try_for_each(|entry| concise(out, palette, entry)),
        Format::Json => json::write(out, entries),
        Format::Sarif => sarif::write(out, entries),
        Format::Github => entries.try_for_each(|entry| github::write(out, entry)),
        Format::Gitlab => gitlab::write(out, entries),
    }
}

/// A finding, with what it takes to say where it is.
#[derive(Clone, Copy)]
struct Entry<'a> {
    file: &'a FileReport<'a>,
    locator: &'a Locator<'a>,
    finding: &'a Finding,
}

impl<'a> Entry<'a> {
    fn function(&self) -> Option<&'a str> {
        let span = Some(self.finding.span).filter(|_| !self.finding.is_about_file())?;
        self.file.outline.around(span.start).map(|(_, name)| name)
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
    let Position { line, column } = entry.locator.region(entry.finding.span).start;
    // GitHub's runner takes a line that starts with `::` for a command.
    let shield = if entry.file.path.trim_start().starts_with("::") { "./" } else { "" };
    write!(out, "{shield}{}:{line}:{column}: ", printable(entry.file.path))?;
    palette.headline(out, entry.finding)
}
