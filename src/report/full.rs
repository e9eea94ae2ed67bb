//! The `full` format: each finding above the source that explains it, drawn by miette.

use std::io::{self, Write};

use anstyle::AnsiColor;
use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode, ThemeStyles,
};

use super::excerpt::{Excerpt, Mark, excerpts};
use super::text::{brief, counted, defused, printable};
use super::{Entry, Palette, concise};
use crate::diagnostic::Severity;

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
    let (finding, place) = (entry.finding, entry.place());
    palette.headline(out, finding)?;
    if place.is_whole_file() {
        writeln!(out, "   ──[{}]", printable(place.path()))?;
    }
    for excerpt in arranged(entry) {
        let mut drawing = String::new();
        handler(palette, finding.severity, &excerpt)
            .render_report(&mut drawing, &Snippet(excerpt))
            .map_err(io::Error::other)?;
        // The first line is the place for a message, which the headline has already given.
        for line in drawing.lines().skip(1) {
            writeln!(out, "{}", defused(line.trim_end()))?;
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

/// The excerpts of a finding, in the order in which to draw them.
///
/// The main location comes first. A witness is drawn around it if that reads from the first step to
/// the last, and otherwise follows it, with a new excerpt wherever the path turns back.
fn arranged(entry: Entry<'_>) -> Vec<Excerpt> {
    let (steps, places) = (steps(entry), places(entry));
    let together = excerpts(entry.files, [&steps[..], &places].concat());
    if reads_in_order(&together) {
        return together;
    }
    let goes_on = |a: &Mark, b: &Mark| {
        a.file == b.file && (a.position.line < b.position.line || a.position == b.position)
    };
    let path = steps.chunk_by(goes_on).flat_map(|run| excerpts(entry.files, run.into()));
    excerpts(entry.files, places).into_iter().chain(path).collect()
}

fn reads_in_order(excerpts: &[Excerpt]) -> bool {
    // miette puts the label of the rightmost mark on a line first.
    let lines = excerpts
        .iter()
        .flat_map(|excerpt| excerpt.marks.chunk_by(|a, b| a.position.line == b.position.line));
    lines.flat_map(|line| line.iter().rev()).flat_map(|mark| &mark.steps).is_sorted()
}

/// The numbered steps that come last before the fault.
fn steps(entry: Entry<'_>) -> Vec<Mark> {
    let witness = &entry.finding.witness;
    let numbered = witness.iter().filter(|step| step.is_in_source()).zip(1..);
    let marks = numbered.skip(witness.len().saturating_sub(MAX_LABELS)).map(|(step, number)| {
        let text = format!("({number}) {}", brief(&step.text));
        Mark { steps: vec![number], ..Mark::new(entry.files.place(step.span), Some(text)) }
    });
    marks.collect()
}

/// The first related places, and the main location.
fn places(entry: Entry<'_>) -> Vec<Mark> {
    let (finding, place) = (entry.finding, entry.place());
    let related = entry.placed(&finding.related).take(MAX_LABELS);
    let mut marks: Vec<_> =
        related.map(|(place, text)| Mark::new(place, Some(brief(text).into()))).collect();
    if !place.is_whole_file() {
        // Among other marks, and without colour, a bare underline would be overlooked.
        let has_company = !marks.is_empty() || !finding.witness.is_empty();
        let gist = finding.message.split("; ").next().filter(|_| has_company);
        let text = finding.label.as_deref().or(gist).map(|text| brief(text).into());
        marks.push(Mark { is_main: true, ..Mark::new(place, text) });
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
