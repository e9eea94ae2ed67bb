//! File text, spans and the line index. Knows nothing of the language.

use std::ops::Range;
use std::sync::OnceLock;

/// The largest source file, in bytes. It keeps every offset within a `u32`.
pub const MAX_SOURCE_BYTES: usize = 512 << 20;

/// The byte order mark that some editors put first in a file.
pub const BOM: &str = "\u{feff}";

/// A range of bytes in a [`Source`].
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

    /// The span as an index into the text.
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

/// The text of one file, and the name under which to report it.
#[derive(Debug)]
pub struct Source {
    name: String,
    text: String,
    first_bad_byte: Option<usize>,
    /// Built on first use, because a clean file never needs it.
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    /// A source with the given text.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            first_bad_byte: None,
            line_starts: OnceLock::new(),
        }
    }

    /// A source read from a file. Bytes that are not UTF-8 become an error when it is assembled.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes) {
            Ok(text) => Self::new(name, text),
            Err(error) => Self {
                first_bad_byte: Some(error.utf8_error().valid_up_to()),
                ..Self::new(name, String::from_utf8_lossy(error.as_bytes()))
            },
        }
    }

    /// The name under which findings are reported.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text, byte order mark included.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text under a span.
    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The replacement character that stands for the first byte that was not UTF-8.
    pub fn encoding_fault(&self) -> Option<Span> {
        let start = self.first_bad_byte?;
        Some(Span::new(start, start + char::REPLACEMENT_CHARACTER.len_utf8()))
    }

    /// How many lines there are. A line ends at a line feed.
    pub fn line_count(&self) -> usize {
        self.line_starts().len()
    }

    /// The number of the line that holds `offset`.
    pub fn line_of(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset).max(1)
    }

    /// The text of a line, without its ending or a byte order mark.
    pub fn line_span(&self, line: usize) -> Span {
        let starts = self.line_starts();
        let start = starts[line - 1] as usize;
        let end = starts.get(line).map_or(self.text.len(), |&next| next as usize);
        Span::new(start, start + self.text[start..end].trim_end_matches(['\n', '\r']).len())
    }

    /// The line and column of `offset`.
    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_of(offset);
        let start = self.line_starts()[line - 1].min(offset);
        let column = self.slice(Span { start, end: offset }).chars().count() + 1;
        Position { line, column }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let first = if self.text.starts_with(BOM) { BOM.len() } else { 0 };
            let rest = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|end| end + 1);
            std::iter::once(first).chain(rest).map(|start| start as u32).collect()
        })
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
    fn the_first_bad_byte_is_located() {
        let source = Source::from_bytes("a", b"ab\n\xe9c".to_vec());
        assert_eq!(source.encoding_fault(), Some(Span::new(3, 6)));
    }
}
