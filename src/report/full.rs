//! The `full` format: each finding above the source that explains it, drawn by miette.

use std::io::{self, Write};

use anstyle::AnsiColor;
use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode, ThemeStyles,
};

use super::excerpt::{Excerpt, Mark, excerpts};
use super::text::{brief, counted, printable};
use super::{Entry, Palette, concise};
use crate::diagnostic::{Label, Severity};

/// How many errors are drawn, and how many warnings. The others get one line each.
const MAX_DRAWN: usize = 100;

/// How many related places are drawn for a finding, and how many steps of its witness.
const MAX_LABELS: usize = 12;

pub(super) fn write<'a>(
    out: &mut dyn Write,
    palette: Palette,
    entries: impl Iterator<Item = Entry<'a>>,
) -> io::Result<()> {
    let (mut errors, mut warnings) = (0, 0);
    let (drawn, listed): (Vec<_>, Vec<_>) = entries.partition(|entry| {
        let count = if entry.finding.is_error() { &mut errors } else { &mut warnings };
        *count += 1;
        *count <= MAX_DRAWN
    });
    drawn.into_iter().try_for_each(|entry| draw(out, palette, entry))?;
    if !listed.is_empty() {
        listed.iter().try_for_each(|&entry| concise(out, palette, entry))?;
        writeln!(
            out,
            "\nOnly the first {MAX_DRAWN} errors and {MAX_DRAWN} warnings are drawn, which leaves {} without source.",
            counted(listed.len(), "finding")
        )?;
    }
    Ok(())
}

fn draw(out: &mut dyn Write, palette: Palette, entry: Entry<'_>) -> io::Result<()> {
    let Entry { file, locator, finding } = entry;
    palette.headline(out, finding)?;
    if finding.is_about_file() {
        writeln!(out, "   ──[{}]", printable(file.path))?;
    }
    for excerpt in excerpts(locator, file.path, marks(entry)) {
        let mut drawing = String::new();
        handler(palette, finding.severity, &excerpt)
            .render_report(&mut drawing, &Snippet(excerpt))
            .map_err(io::Error::other)?;
        // The first line is the place for a message, which the headline has already given.
        for line in drawing.lines().skip(1) {
            writeln!(out, "{}", line.trim_end())?;
        }
    }
    let undrawn = [(&finding.related, "related place"), (&finding.witness, "earlier step")]
        .into_iter()
        .filter(|(labels, _)| labels.len() > MAX_LABELS)
        .map(|(labels, what)| format!("not drawn: {}", counted(labels.len() - MAX_LABELS, what)));
    let style = palette.bold(Some(AnsiColor::Cyan));
    let mut remark =
        |heading, text: &str| writeln!(out, "  {style}{heading}:{style:#} {}", brief(text));
    undrawn.into_iter().try_for_each(|text| remark("note", &text))?;
    entry.remarks().try_for_each(|(heading, text)| remark(heading, text))?;
    writeln!(out)
}

/// The main location, the first related places, and the steps that come last before the fault.
fn marks(Entry { locator, finding, .. }: Entry<'_>) -> Vec<Mark> {
    let related = finding.related.iter().take(MAX_LABELS).map(|label| (label, String::new()));
    let steps =
        finding.witness.iter().zip(1..).skip(finding.witness.len().saturating_sub(MAX_LABELS));
    let others = related
        .chain(steps.map(|(step, number)| (step, format!("({number}) "))))
        .filter(|(label, _)| label.is_in_source())
        .map(|(Label { span, text }, prefix)| {
            Mark::new(locator, *span, Some(prefix + &brief(text)), false)
        });
    let mut marks: Vec<_> = others.collect();
    if !finding.is_about_file() {
        // Among other marks, and without colour, a bare underline would be overlooked.
        let fallback = (!marks.is_empty()).then(|| format!("the {} is here", finding.severity));
        let text = finding.label.as_deref().map(|label| brief(label).into()).or(fallback);
        marks.push(Mark::new(locator, finding.span, text, true));
    }
    marks
}

/// The main mark takes the colour of the severity, and every other one is blue.
fn handler(palette: Palette, severity: Severity, excerpt: &Excerpt) -> GraphicalReportHandler {
    let mut theme = GraphicalTheme::unicode_nocolor();
    if palette.colour {
        let (ansi, plain) = (ThemeStyles::ansi(), theme.styles.link);
        let main = if severity == Severity::Error { ansi.error } else { ansi.warning };
        let style = |mark: &Mark| if mark.is_main { main.bold() } else { plain.bright_blue() };
        let highlights = excerpt.marks.iter().map(style).collect();
        theme.styles = ThemeStyles { highlights, link: plain.bold(), ..ansi };
    }
    GraphicalReportHandler::new_themed(theme).without_syntax_highlighting()
}

/// An excerpt in the shape that miette takes.
#[derive(Debug, thiserror::Error)]
#[error("")]
struct Snippet(Excerpt);

impl Diagnostic for Snippet {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.0)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.0.marks.iter().map(|mark| {
            let text = (!mark.texts.is_empty()).then(|| mark.texts.join("\n"));
            LabeledSpan::new_with_span(text, mark.range.clone())
        })))
    }
}
