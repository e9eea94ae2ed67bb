//! Turns spans into the lines and columns on which every format agrees.

use std::cell::OnceCell;

use super::text::boundary;
use crate::source::{Position, Source, Sources, Span};

/// The most bytes that are scanned to count a column.
const STRIDE: usize = 256;

/// From a first character to just past a last one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Region {
    pub start: Position,
    pub end: Position,
}

/// The sources of a report. Each is prepared when a finding first needs it.
pub(super) struct Files<'a> {
    sources: &'a Sources,
    path_of: fn(&Source) -> String,
    prepared: Vec<OnceCell<Locator>>,
}

impl<'a> Files<'a> {
    pub fn new(sources: &'a Sources, path_of: fn(&Source) -> String) -> Self {
        Self { sources, path_of, prepared: sources.iter().map(|_| OnceCell::new()).collect() }
    }

    pub fn place(&self, span: Span) -> Place<'_> {
        let file = self.sources.index_of(span);
        Place { file, locator: self.locator(file), span: self.sources[file].relative(span) }
    }

    pub fn locator(&self, file: usize) -> &Locator {
        let source = &self.sources[file];
        self.prepared[file].get_or_init(|| Locator::new(source, (self.path_of)(source)))
    }
}

/// A stretch of one file.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    /// The position of the file among the sources.
    pub file: usize,
    pub locator: &'a Locator,
    /// Counted from the start of the file.
    pub span: Span,
}

impl<'a> Place<'a> {
    pub fn path(&self) -> &'a str {
        &self.locator.path
    }

    pub fn region(&self) -> Region {
        self.locator.region(self.span)
    }

    pub fn is_whole_file(&self) -> bool {
        self.span == Span::default()
    }
}

/// Finds columns in one file, without scanning a long line again for each finding on it.
pub(super) struct Locator {
    /// With base 0.
    pub source: Source,
    pub path: String,
    /// The end of the last token.
    end: usize,
    /// How many characters come before each multiple of [`STRIDE`]. Only long lines need it.
    checkpoints: OnceCell<Vec<usize>>,
}

impl Locator {
    fn new(source: &Source, path: String) -> Self {
        let end = source.text().trim_ascii_end().len();
        Self { source: source.at(0), path, end, checkpoints: OnceCell::new() }
    }

    /// The span, kept within the text. One past the last token moves to the end of it.
    pub fn clamp(&self, span: Span) -> Span {
        let clamp = |offset: u32| boundary(self.source.text(), self.end.min(offset as usize));
        Span::new(clamp(span.start), clamp(span.end.max(span.start)))
    }

    pub fn region(&self, span: Span) -> Region {
        self.exact_region(self.clamp(span))
    }

    /// The region of a span that is known to lie in the text, such as that of an edit.
    pub fn exact_region(&self, span: Span) -> Region {
        Region { start: self.position(span.start), end: self.position(span.end) }
    }

    fn position(&self, offset: u32) -> Position {
        let line = self.source.line_of(offset);
        let start = self.source.line_span(line).start;
        if offset.saturating_sub(start) as usize <= STRIDE {
            return self.source.position(offset);
        }
        Position {
            line,
            column: self.characters_before(offset) - self.characters_before(start) + 1,
        }
    }

    fn characters_before(&self, offset: u32) -> usize {
        let (bytes, offset) = (self.source.text().as_bytes(), offset as usize);
        let count = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        let checkpoints = self.checkpoints.get_or_init(|| {
            let totals = bytes.chunks(STRIDE).scan(0, |total, chunk| {
                *total += count(chunk);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        checkpoints[offset / STRIDE] + count(&bytes[offset - offset % STRIDE..offset])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_on_long_lines_are_those_of_the_source() {
        let source = Source::new("a", format!("\u{feff}{0}\r\n{0}", "é\t漢x".repeat(300)));
        let locator = Locator::new(&source, String::new());
        for (offset, _) in source.text().char_indices() {
            assert_eq!(locator.position(offset as u32), source.position(offset as u32));
        }
    }

    #[test]
    fn a_span_past_the_end_points_at_the_last_token() {
        let source = Source::new("a", "nop\nreturn\n\n");
        let end = Position { line: 2, column: 7 };
        assert_eq!(
            Locator::new(&source, String::new()).region(Span::new(12, 99)),
            Region { start: end, end }
        );
    }
}
