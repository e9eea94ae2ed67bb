//! Byte offsets to the protocol's positions, and back.
//!
//! The protocol has its own idea of a line, which a lone carriage return ends too.

use gen_lsp_types::Position;

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    Utf16,
}

#[derive(Debug)]
pub(super) struct Lines {
    encoding: Encoding,
    starts: Vec<u32>,
    /// The end of each character that has more bytes than columns, and all such bytes up to there.
    wide: Vec<(u32, u32)>,
}

impl Lines {
    /// The lines of a text whose first starts at `start`.
    pub fn new(text: &str, start: usize, encoding: Encoding) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&end| !bytes[end..].starts_with(b"\r\n"));
        let starts = std::iter::once(start).chain(ends.map(|end| end + 1));
        let mut wide = Vec::new();
        if encoding == Encoding::Utf16 && !text.is_ascii() {
            let mut excess = 0;
            for (offset, character) in text.char_indices().filter(|(_, it)| !it.is_ascii()) {
                excess += (character.len_utf8() - character.len_utf16()) as u32;
                wide.push(((offset + character.len_utf8()) as u32, excess));
            }
        }
        Self { encoding, starts: starts.map(|start| start as u32).collect(), wide }
    }

    /// The number of the line that holds `offset`, from 0.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset).saturating_sub(1) as u32
    }

    /// The offset at which the line that holds `offset` starts.
    pub fn start_of_line(&self, offset: u32) -> u32 {
        self.starts[self.line_of(offset) as usize]
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_of(offset);
        let start = self.starts[line as usize];
        Position { line, character: self.units(offset.max(start)) - self.units(start) }
    }

    fn units(&self, offset: u32) -> u32 {
        let before = &self.wide[..self.wide.partition_point(|&(end, _)| end <= offset)];
        offset - before.last().map_or(0, |&(_, excess)| excess)
    }

    /// The offset of a position in `text`. One that is past the end of its line or of the text
    /// stands for that end, and one inside a character for that character.
    pub fn offset(&self, text: &str, position: Position) -> u32 {
        let Some(&start) = self.starts.get(position.line as usize) else {
            return text.len() as u32;
        };
        let mut columns = 0;
        let is_reached = |character: char| {
            columns += match self.encoding {
                Encoding::Utf8 => character.len_utf8(),
                Encoding::Utf16 => character.len_utf16(),
            };
            columns > position.character as usize || matches!(character, '\n' | '\r')
        };
        let rest = &text[start as usize..];
        start + rest.find(is_reached).unwrap_or(rest.len()) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a😀é\r\nb\rc";

    #[test]
    fn positions_and_offsets_agree() {
        for (encoding, columns) in [(Encoding::Utf16, [0, 1, 3, 4]), (Encoding::Utf8, [0, 1, 5, 7])]
        {
            let lines = Lines::new(TEXT, 0, encoding);
            let first_line = [0, 1, 5, 7].into_iter().zip(columns.map(|column| (0, column)));
            for (offset, (line, column)) in first_line.chain([(9, (1, 0)), (12, (2, 1))]) {
                assert_eq!(lines.position(offset), Position::new(line, column));
                assert_eq!(lines.offset(TEXT, Position::new(line, column)), offset);
            }
        }
    }

    #[test]
    fn a_position_that_does_not_exist_stands_for_the_nearest_before_it() {
        let lines = Lines::new(TEXT, 0, Encoding::Utf16);
        let offset = |line, column| lines.offset(TEXT, Position::new(line, column));
        assert_eq!([offset(0, 2), offset(0, 99), offset(7, 0)], [1, 7, 12]);
    }
}
