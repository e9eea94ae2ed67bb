//! Cuts a few lines out of a source, in a state in which miette draws them rightly.
//!
//! miette never sees the file. Given one, it would scan it for every label, print every line
//! between two labels, pass escape sequences on, and panic on a very long line.

use std::ops::{Range, RangeInclusive};

use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::locate::{Files, Locator, Place};
use super::text::{boundary, printable, visible};
use crate::source::Position;

/// A line of more bytes than this is cut down to what lies around its marks.
const WHOLE_LINE_BYTES: usize = 200;

/// How much of such a line is kept under a mark, and on each side of it.
const MARKED_BYTES: usize = 60;
const MARGIN_BYTES: usize = 30;

/// Marks up to this many lines apart share an excerpt.
const JOINED_LINES: usize = 5;

/// A stretch of one line to underline, and the lines of text to put under it.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    pub range: Range<usize>,
    pub texts: Vec<String>,
    pub is_main: bool,
    /// The numbers of the steps of a witness that it stands for.
    pub steps: Vec<usize>,
    pub position: Position,
    pub file: usize,
}

impl Mark {
    /// Marks as much of a place as lies on its first line.
    pub fn new(place: Place<'_>, text: Option<String>) -> Self {
        let (Place { file, locator, span }, position) = (place, place.region().start);
        let (span, line) = (locator.clamp(span), locator.source.line_span(position.line));
        let on_line = |offset: u32| offset.clamp(line.start, line.end) as usize;
        let (range, texts) = (on_line(span.start)..on_line(span.end), text.into_iter().collect());
        Self { range, texts, is_main: false, steps: Vec::new(), position, file }
    }
}

/// Neighbouring lines and their marks.
#[derive(Debug)]
pub(super) struct Excerpt {
    /// In order, none overlapping another, with ranges in `text`.
    pub marks: Vec<Mark>,
    text: String,
    path: String,
    first_line: usize,
    /// The place that the heading names.
    heading: Position,
}

/// The excerpts that show all the marks: that of the main one, then the others in source order.
pub(super) fn excerpts(files: &Files<'_>, marks: Vec<Mark>) -> Vec<Excerpt> {
    let mut marks = separated(marks);
    let mut excerpts = Vec::new();
    while let Some(first) = marks.first() {
        let locator = files.locator(first.file);
        let is_gap = |pair: &[Mark]| {
            pair[0].file != pair[1].file
                || pair[1].position.line - pair[0].position.line > JOINED_LINES
        };
        let count = marks.windows(2).position(is_gap).map_or(marks.len(), |last| last + 1);
        excerpts.push(Excerpt::new(locator, marks.drain(..count).collect()));
    }
    excerpts.sort_by_key(|excerpt| !excerpt.marks.iter().any(|mark| mark.is_main));
    excerpts
}

/// miette pushes an underline that overlaps another to the right, under the wrong text.
fn separated(mut marks: Vec<Mark>) -> Vec<Mark> {
    marks.sort_by_key(|mark| (mark.file, mark.range.start, !mark.is_main));
    marks.dedup_by(|next, kept| {
        if next.file != kept.file {
            return false;
        }
        let is_same_place = next.range.start == kept.range.start;
        if is_same_place {
            kept.texts.append(&mut next.texts);
            kept.steps.append(&mut next.steps);
        } else {
            kept.range.end = kept.range.end.min(next.range.start);
        }
        is_same_place
    });
    marks
}

impl Excerpt {
    fn new(locator: &Locator, mut marks: Vec<Mark>) -> Self {
        let source = &locator.source;
        let lines =
            with_context(locator, marks[0].position.line, marks[marks.len() - 1].position.line);
        let mut text = String::new();
        for line in lines.clone() {
            let marks = marks.iter_mut().filter(|mark| mark.position.line == line);
            copy_line(&mut text, source.text(), source.line_span(line).range(), marks);
        }
        let heading = marks.iter().find(|mark| mark.is_main).unwrap_or(&marks[0]).position;
        Self {
            marks,
            text,
            path: printable(&locator.path).into(),
            first_line: *lines.start(),
            heading,
        }
    }
}

/// The lines from `first` to `last`, and the one on each side unless it is blank.
fn with_context(locator: &Locator, first: usize, last: usize) -> RangeInclusive<usize> {
    let source = &locator.source;
    let has_text = |line: &usize| {
        (1..=source.line_count()).contains(line) && !source.line_span(*line).is_empty()
    };
    Some(first - 1).filter(has_text).unwrap_or(first)
        ..=Some(last + 1).filter(has_text).unwrap_or(last)
}

/// Appends one line of `text` to `out`, and moves its marks to where their text went.
fn copy_line<'a>(
    out: &mut String,
    text: &str,
    line: Range<usize>,
    marks: impl Iterator<Item = &'a mut Mark>,
) {
    // Copies a range, or else as much as is asked for of each of its ends.
    let copy = |out: &mut String, range: Range<usize>, head: usize, tail: usize| {
        let shown = |c| if c == '\t' { c } else { visible(c) };
        let part = &text[range];
        if line.len() <= WHOLE_LINE_BYTES || part.len() <= head + tail {
            out.extend(part.chars().map(shown));
        } else {
            let (head, tail) = (boundary(part, head), boundary(part, part.len() - tail));
            out.extend(part[..head].chars().chain(['…']).chain(part[tail..].chars()).map(shown));
        }
    };
    let (mut copied, mut margin) = (line.start, None);
    for mark in marks {
        copy(out, copied..mark.range.start, margin.unwrap_or(0), MARGIN_BYTES);
        let start = out.len();
        copy(out, mark.range.clone(), MARKED_BYTES / 2, MARKED_BYTES / 2);
        (copied, margin) = (mark.range.end, Some(MARGIN_BYTES));
        mark.range = start..out.len();
    }
    copy(out, copied..line.end, margin.unwrap_or(MARKED_BYTES), 0);
    out.push('\n');
}

impl SourceCode for Excerpt {
    /// Always the whole excerpt. miette asks without context only for the place in the heading.
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        lines_before: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let Position { line, column } = match lines_before {
            0 => self.heading,
            _ => Position { line: self.first_line, column: 1 },
        };
        Ok(Box::new(MietteSpanContents::new_named(
            self.path.clone(),
            self.text.as_bytes(),
            (0..self.text.len()).into(),
            line - 1,
            column - 1,
            self.text.lines().count(),
        )))
    }
}
