//! A source, line by line, with what the analyser believes and finds there.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};
use std::io;
use std::ops::Range;

use rayon::prelude::*;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::project::{noted_types, shape, written_functions};
use crate::analysis::TypeNote;
use crate::diagnostic::Finding;
use crate::ir::{Register, Set};
use crate::source::Span;
use crate::{CheckedFile, Source};

/// A long listing is laid out in parallel, in pieces of at least this many lines.
const PIECE_LINES: usize = 2048;
/// One in this many instructions is tried as the start of a piece.
const CUT_STRIDE: usize = 61;

/// A source with the type of each register that a line writes or refines.
#[derive(Debug)]
pub struct Listing<'a> {
    pub(super) source: &'a Source,
    pub(super) checked: CheckedFile<'a>,
    /// The line that opens each function, in order, and what to say there.
    headers: Vec<(usize, String)>,
}

/// One line of a [`Listing`].
pub(super) struct Line<'a> {
    pub number: usize,
    pub span: Span,
    /// The signature, without the name, of the function that it opens.
    pub signature: Option<&'a str>,
    notes: &'a [TypeNote],
    pub findings: &'a [Finding],
}

impl<'a> Line<'a> {
    /// Its notes, without the repeat that `add %1 %2 %2` gives, or one on a faulty operand.
    fn notes(&self) -> impl Iterator<Item = &'a TypeNote> + use<'a> {
        let same = |a: &TypeNote, b: &TypeNote| {
            (a.register, a.written, &a.ty) == (b.register, b.written, &b.ty)
        };
        let notes = self.notes.chunk_by(same).map(|repeats| &repeats[0]);
        // After an error the analyser carries on as if the operand had been right.
        let findings = self.findings;
        let is_pretence = move |note: &TypeNote| {
            let from = findings.partition_point(|it| it.span.start < note.span.start);
            findings.get(from).is_some_and(|it| it.is_error() && it.span == note.span)
        };
        notes.filter(move |note| !is_pretence(note))
    }
}

impl<'a> Listing<'a> {
    /// The listing of a source that was checked with [`Depth::Describe`](crate::Depth::Describe).
    pub fn new(checked: CheckedFile<'a>) -> Self {
        let CheckedFile { source, module, .. } = checked;
        let headers = written_functions(checked).map(|(id, signature)| {
            let text = signature.map_or("not analysed".into(), shape);
            (source.line_of(module[id].span.start), text)
        });
        Self { source, checked, headers: headers.collect() }
    }

    /// How many lines there are, not counting an empty one after the last line feed.
    pub(super) fn line_count(&self) -> usize {
        let last = self.source.line_count();
        last - usize::from(last > 1 && self.source.line_span(last).is_empty())
    }

    /// Writes every line, laying out a range at a time. Each range starts with a statement.
    pub(super) fn write_in_pieces(
        &self,
        out: &mut dyn io::Write,
        lay_out: impl Fn(Range<usize>, &mut String) -> fmt::Result + Sync,
    ) -> io::Result<()> {
        let pieces = self.pieces();
        let fill = |(numbers, buffer): (&Range<usize>, &mut String)| {
            buffer.clear();
            lay_out(numbers.clone(), buffer).map_err(io::Error::other)
        };
        let mut write = |buffers: &[String]| {
            buffers.iter().try_for_each(|buffer| out.write_all(buffer.as_bytes()))
        };
        if let [only] = &pieces[..] {
            let mut buffer = String::new();
            return fill((only, &mut buffer)).and_then(|()| write(&[buffer]));
        }
        // One batch is written while the next is laid out. The buffers are reused, because
        // touching fresh memory costs as much as filling it.
        let (mut filling, mut ready) = (Vec::new(), Vec::new());
        for batch in pieces.chunks(4 * rayon::current_num_threads()) {
            filling.resize(batch.len(), String::new());
            let mut filled = Ok(());
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| filled = batch.par_iter().zip(&mut filling).try_for_each(fill));
                write(&ready)
            })?;
            filled?;
            std::mem::swap(&mut filling, &mut ready);
        }
        write(&ready)
    }

    /// Cuts the lines where one starts with an instruction, and so lies in no literal or list.
    fn pieces(&self) -> Vec<Range<usize>> {
        let (mut pieces, mut first) = (Vec::new(), 1);
        let codes = self.checked.body_ids().map(|id| &self.checked.module[id].code);
        for Span { start, .. } in
            codes.flat_map(|code| code.iter().step_by(CUT_STRIDE)).map(|it| it.span)
        {
            let line = self.source.line_of(start);
            if line >= first + PIECE_LINES {
                let indent = Span { end: start, ..self.source.line_span(line) };
                if self.source.slice(indent).trim_ascii_start().is_empty() {
                    pieces.push(std::mem::replace(&mut first, line)..line);
                }
            }
        }
        pieces.push(first..self.line_count() + 1);
        pieces
    }

    pub(super) fn lines(&self, numbers: Range<usize>) -> impl Iterator<Item = Line<'_>> {
        let (first, count) = (numbers.start, self.line_count());
        let start = if first == 1 { 0 } else { self.source.line_span(first).start };
        let (notes, findings) = (self.checked.notes(), self.checked.findings);
        let mut notes = &notes[notes.partition_point(|it| it.span.start < start)..];
        let mut findings = &findings[findings.partition_point(|it| it.span.start < start)..];
        let mut headers = &self.headers[self.headers.partition_point(|it| it.0 < first)..];
        numbers.map(move |number| {
            let end =
                if number < count { self.source.line_span(number + 1).start } else { u32::MAX };
            Line {
                number,
                span: self.source.line_span(number),
                signature: take(&mut headers, |it| it.0 == number).first().map(|it| &*it.1),
                notes: take(&mut notes, |it| it.span.start < end),
                findings: take(&mut findings, |it| it.span.start < end),
            }
        })
    }

    /// Replaces `out` with what to show beside a line: a signature, or for each register
    /// `%total: integer` if the line writes it and `%total is integer` if it refines it.
    pub(super) fn beliefs(&self, line: &Line<'_>, out: &mut String) -> fmt::Result {
        out.clear();
        out.extend(line.signature);
        for note @ TypeNote { register, written, ty, .. } in line.notes() {
            out.push_str(if out.is_empty() { "" } else { "; " });
            match self.name_of(note) {
                Some(name) => out.extend(["%", name]),
                None => write!(out, "%{}", register.index)?,
            }
            if register.set != Set::Local {
                out.extend([" ", register.set.name()]);
            }
            out.push_str(if *written { ": " } else { " is " });
            out.push_str(ty);
        }
        Ok(())
    }

    /// `total`, if the line calls the register `%total` or `*total`.
    fn name_of(&self, note: &TypeNote) -> Option<&'a str> {
        let written = self.source.slice(note.span).split_ascii_whitespace().next()?;
        let name = written.strip_prefix(note.register.access.sigil())?;
        (name != "iota" && name.starts_with(|c: char| c.is_alphabetic() || c == '_'))
            .then_some(name)
    }

    /// The labels, note and help of a finding, each with the line that it is about.
    pub(super) fn remarks(&self, finding: &'a Finding) -> impl Iterator<Item = Remark<'a>> {
        let labels = finding.witness.iter().chain(&finding.related).map(|label| {
            let file = self.checked.sources.file(label.span);
            let line = label.is_in_source().then(|| file.line_of(label.span.start));
            match line.filter(|_| file.base() != self.source.base()) {
                Some(line) => Remark {
                    line: None,
                    message: format!("{}:{line}: {}", file.name(), label.text).into(),
                },
                None => Remark { line, message: label.text.as_str().into() },
            }
        });
        let advice = finding.note.iter().chain(&finding.help);
        labels.chain(advice.map(|message| Remark { line: None, message: message.into() }))
    }
}

/// Splits off the leading items that pass a test.
fn take<'a, T>(items: &mut &'a [T], test: impl Fn(&T) -> bool) -> &'a [T] {
    let taken;
    (taken, *items) = items.split_at(items.iter().take_while(|item| test(item)).count());
    taken
}

/// Something that explains a finding.
#[derive(Serialize)]
pub(super) struct Remark<'a> {
    pub line: Option<usize>,
    pub message: Cow<'a, str>,
}

/// A JSON array whose items are made as they are written.
struct Items<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Items<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

fn as_text<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

#[derive(Serialize)]
struct LineRecord<'a, Types> {
    line: usize,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    signature: Option<&'a str>,
    types: Types,
}

#[derive(Serialize)]

struct NoteRecord<'a> {
    #[serde(serialize_with = "as_text")]
    register: Register,
    name: Option<&'a str>,
    written: bool,
    r#type: &'a str,
}

#[derive(Serialize)]
struct FindingRecord<'a> {
    line: usize,
    severity: String,
    rule: &'a str,
    message: &'a str,
    remarks: Vec<Remark<'a>>,
}

impl Serialize for Listing<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let note = |note| NoteRecord {
            name: self.name_of(note),
            register: Register::direct(note.register.set, note.register.index),
            written: note.written,
            r#type: &note.ty,
        };
        let lines = || {
            self.lines(1..self.line_count() + 1).map(|line| LineRecord {
                line: line.number,
                text: self.source.slice(line.span),
                signature: line.signature,
                types: Items(move || line.notes().map(note)),
            })
        };
        let findings = || {
            self.checked.findings.iter().map(|finding| FindingRecord {
                line: self.source.line_of(finding.span.start).min(self.line_count()),
                severity: finding.severity.to_string(),
                rule: finding.rule.name(),
                message: &finding.message,
                remarks: self.remarks(finding).collect(),
            })
        };
        let mut record = serializer.serialize_struct("Listing", 4)?;
        record.serialize_field("path", self.source.name())?;
        record.serialize_field("lines", &Items(lines))?;
        record.serialize_field("findings", &Items(findings))?;
        record.serialize_field("types", &noted_types(self.checked))?;
        record.end()
    }
}
