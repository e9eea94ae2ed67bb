//! What the kernel makes of the backslashes in a literal.

use std::borrow::Cow;
use std::ops::Range;

/// Which escapes a literal has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escapes {
    /// `\n` and the like: atoms and `.info:` values.
    Simple,
    /// Those, `\ooo` and `\xhh`: strings and texts.
    Numeric,
}

/// One backslash and what belongs to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Escape {
    /// Its bytes in the literal.
    pub range: Range<usize>,
    /// The byte that it stands for. Without one, the kernel just drops the backslash.
    pub byte: Option<u8>,
}

/// The letters of the simple escapes, and their bytes.
pub const SIMPLE: [(u8, u8); 10] = [
    (b'a', 7),
    (b'b', 8),
    (b'f', 12),
    (b'n', b'\n'),
    (b'r', b'\r'),
    (b't', b'\t'),
    (b'v', 11),
    (b'\\', b'\\'),
    (b'"', b'"'),
    (b'\'', b'\''),
];

/// Every escape of a literal, in order.
pub fn scan(literal: &str, escapes: Escapes) -> impl Iterator<Item = Escape> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + literal[from..].find('\\')?;
        let (length, byte) = meaning(&literal[start + 1..], escapes);
        from = start + 1 + length;
        Some(Escape { range: start..from, byte })
    })
}

/// The length and value of the escape whose backslash stands before `rest`.
fn meaning(rest: &str, escapes: Escapes) -> (usize, Option<u8>) {
    let numeric =
        |digits: &str, radix| u16::from_str_radix(digits, radix).ok().map(|value| value as u8);
    match (escapes, rest.as_bytes()) {
        (Escapes::Numeric, [b'0'..=b'7', b'0'..=b'7', b'0'..=b'7', ..]) => {
            (3, numeric(&rest[..3], 8))
        }
        (Escapes::Numeric, [b'x', b'0'..=b'9' | b'a'..=b'f', b'0'..=b'9' | b'a'..=b'f', ..]) => {
            (3, numeric(&rest[1..3], 16))
        }
        (_, bytes) => {
            let simple = SIMPLE.iter().find(|(letter, _)| bytes.first() == Some(letter));
            (rest.chars().next().map_or(0, char::len_utf8), simple.map(|&(_, byte)| byte))
        }
    }
}

/// The bytes that a literal stands for.
pub fn decode(literal: &str, escapes: Escapes) -> Cow<'_, [u8]> {
    let bytes = literal.as_bytes();
    let (mut decoded, mut copied) = (Vec::new(), 0);
    for Escape { range, byte } in scan(literal, escapes) {
        decoded.extend_from_slice(&bytes[copied..range.start]);
        decoded.extend(byte);
        copied = if byte.is_some() { range.end } else { range.start + 1 };
    }
    if copied == 0 {
        return Cow::Borrowed(bytes);
    }
    decoded.extend_from_slice(&bytes[copied..]);
    Cow::Owned(decoded)
}

/// `text` between double quotes, such that [`decode`] gives it back.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match SIMPLE.iter().find(|&&(_, byte)| char::from(byte) == character && byte != b'\'') {
            Some(&(letter, _)) => quoted.extend(['\\', char::from(letter)]),
            None => quoted.push(character),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_strings_have_numeric_escapes() {
        assert_eq!(*decode(r"a\n\x41\101\xFF\0\é", Escapes::Numeric), *"a\nAAxFF0é".as_bytes());
        assert_eq!(*decode(r"\x41\t", Escapes::Simple), *b"x41\t");
    }

    #[test]
    fn quoting_escapes_what_would_end_the_literal() {
        assert_eq!(quote("it's \"a\"\n\\"), r#""it's \"a\"\n\\""#);
    }
}
