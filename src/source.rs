//! File text, spans and the line index. Knows nothing of the language.
//!
//! All the sources of a run share one space of offsets, in which each starts at its own base. A
//! [`Span`] therefore identifies its file, and [`Sources`] looks it up.

use std::ops::{Index, Range};
use std::sync::{Arc, OnceLock};

/// The largest source file, in bytes. It keeps every offset within a `u32`.
pub const MAX_SOURCE_BYTES: usize = 512 << 20;

/// The byte order mark that some editors put first in a file.
pub const BOM: &str = "\u{feff}";

/// A range of bytes in one of the [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The offset of the first byte.
    pub start: u32,
    /// The offset just past the last byte.
    pub end: u32,
}

impl Span {
    /// The span of `start..end`.
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The smallest span that covers both.
    #[must_use]
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// The same span in a source that starts `base` bytes later.
    #[must_use]
    pub fn shifted(self, base: u32) -> Self {
        Self { start: self.start + base, end: self.end + base }
    }

    /// The span as an index into the text of a source whose base is 0.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether `other` lies wholly inside this span.
    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// Whether the span covers no byte.
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// A place as editors count it: both from 1, the column in characters, a tab being one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line number.
    pub line: usize,
    /// The column number.
    pub column: usize,
}

/// The text of one file, and the name under which to report it. Clones share the text.
#[derive(Clone, Debug)]
pub struct Source {
    contents: Arc<Contents>,
    base: u32,
}

#[derive(Debug)]
struct Contents {
    name: String,
    text: String,
    first_bad_byte: Option<usize>,
    /// Built on first use, because a clean file never needs it.
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    /// A source with the given text, whose base is 0.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::of(name.into(), text.into(), None)
    }

    /// A source read from a file. Bytes that are not UTF-8 become an error when it is assembled.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes) {
            Ok(text) => Self::new(name, text),
            Err(error) => {
                let text = String::from_utf8_lossy(error.as_bytes()).into();
                Self::of(name.into(), text, Some(error.utf8_error().valid_up_to()))
            }
        }
    }

    fn of(name: String, text: String, first_bad_byte: Option<usize>) -> Self {
        let contents = Contents { name, text, first_bad_byte, line_starts: OnceLock::new() };
        Self { contents: contents.into(), base: 0 }
    }

    /// The same source with another base.
    #[must_use]
    pub fn at(&self, base: u32) -> Self {
        Self { contents: self.contents.clone(), base }
    }

    /// The offset of its first byte. Every method here takes and gives offsets that include it.
    pub fn base(&self) -> u32 {
        self.base
    }

    /// The name under which findings are reported.
    pub fn name(&self) -> &str {
        &self.contents.name
    }

    /// The whole text, byte order mark included.
    pub fn text(&self) -> &str {
        &self.contents.text
    }

    /// The span of the whole text.
    pub fn span(&self) -> Span {
        Span::new(0, self.text().len()).shifted(self.base)
    }

    /// Where a finding about the file as a whole is placed: the empty span at its start.
    pub fn origin(&self) -> Span {
        Span::default().shifted(self.base)
    }

    /// A span of this source, counted from its first byte.
    pub fn relative(&self, span: Span) -> Span {
        Span { start: span.start - self.base, end: span.end - self.base }
    }

    /// The text under a span.
    pub fn slice(&self, span: Span) -> &str {
        &self.text()[self.relative(span).range()]
    }

    /// The inverse of [`Self::slice`]: where a part of [`Self::text`] lies.
    pub fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text().as_ptr().addr();
        Span::new(start, start + part.len()).shifted(self.base)
    }

    /// The replacement character that stands for the first byte that was not UTF-8.
    pub fn encoding_fault(&self) -> Option<Span> {
        let start = self.contents.first_bad_byte?;
        Some(Span::new(start, start + char::REPLACEMENT_CHARACTER.len_utf8()).shifted(self.base))
    }

    /// How many lines there are. A line ends at a line feed.
    pub fn line_count(&self) -> usize {
        self.line_starts().len()
    }

    /// The number of the line that holds `offset`.
    pub fn line_of(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start + self.base <= offset).max(1)
    }

    /// The text of a line, without its ending or a byte order mark.
    pub fn line_span(&self, line: usize) -> Span {
        let (text, starts) = (self.text(), self.line_starts());
        let end = starts.get(line).map_or(text.len(), |&next| next as usize);
        self.span_of(text[starts[line - 1] as usize..end].trim_end_matches(['\n', '\r']))
    }

    /// The line and column of `offset`.
    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_of(offset);
        let start = (self.line_starts()[line - 1] + self.base).min(offset);
        let column = self.slice(Span { start, end: offset }).chars().count() + 1;
        Position { line, column }
    }

    fn line_starts(&self) -> &[u32] {
        self.contents.line_starts.get_or_init(|| {
            let first = if self.text().starts_with(BOM) { BOM.len() } else { 0 };
            let rest = memchr::memchr_iter(b'\n', self.text().as_bytes()).map(|end| end + 1);
            std::iter::once(first).chain(rest).map(|start| start as u32).collect()
        })
    }
}

/// The sources of one run, in the order of their bases. The first has base 0.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    /// Adds a source after the others and returns it with its base, unless the 4 GiB of offsets
    /// are used up.
    pub fn add(&mut self, source: &Source) -> Option<Source> {
        // The gap gives an empty span at the end of a file to that file.
        let base = self.0.last().map_or(Some(0), |last| last.span().end.checked_add(1))?;
        base.checked_add(source.text().len().try_into().ok()?)?;
        self.0.push(source.at(base));
        self.0.last().cloned()
    }

    /// The position among the sources of the one that holds a span.
    pub fn index_of(&self, span: Span) -> usize {
        self.0.partition_point(|source| source.base <= span.start).saturating_sub(1)
    }

    /// The source that holds a span.
    pub fn file(&self, span: Span) -> &Source {
        &self.0[self.index_of(span)]
    }

    /// The text under a span.
    pub fn slice(&self, span: Span) -> &str {
        self.file(span).slice(span)
    }

    /// Every source, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Source> {
        self.0.iter()
    }
}

impl Index<usize> for Sources {
    type Output = Source;

    fn index(&self, position: usize) -> &Source {
        &self.0[position]
    }
}

impl From<&Source> for Sources {
    fn from(only: &Source) -> Self {
        Self(vec![only.at(0)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_after_the_byte_order_mark() {
        let source = Source::new("a", "\u{feff}\té x\r\ny");
        assert_eq!(source.position(7), Position { line: 1, column: 4 });
        assert_eq!(source.slice(source.line_span(1)), "\té x");
        assert_eq!(source.position(10), Position { line: 2, column: 1 });
    }

    #[test]
    fn a_span_leads_to_its_file_and_its_place_there() {
        let mut sources = Sources::default();
        let [a, empty, b] = [("a", "one"), ("empty", ""), ("b", "two\n three")]
            .map(|(name, text)| sources.add(&Source::new(name, text)).unwrap());
        let three = b.span_of(&b.text()[5..]);
        assert_eq!((sources.file(three).name(), sources.slice(three)), ("b", "three"));
        assert_eq!(b.position(three.start), Position { line: 2, column: 2 });
        assert_eq!(sources.slice(b.line_span(1)), "two");
        assert_eq!(sources.file(Span { start: a.span().end, ..a.span() }).name(), "a");
        assert_eq!(sources.file(empty.origin()).name(), "empty");
    }

    #[test]
    fn the_first_bad_byte_is_located() {
        let source = Source::from_bytes("a", b"ab\n\xe9c".to_vec());
        assert_eq!(source.encoding_fault(), Some(Span::new(3, 6)));
    }
}
