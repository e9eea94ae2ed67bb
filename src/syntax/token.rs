//! The nom grammar of one token. It scans bytes, and looks at characters only outside ASCII.

use nom::branch::alt;
use nom::bytes::complete::{tag, take, take_till, take_while, take_while1};
use nom::combinator::{not, opt, recognize, value, verify};
use nom::multi::many1_count;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use crate::ir::Access;
use crate::source::Span;

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A mnemonic, name, keyword or number.
    Word,
    /// `.function:`, `.end` and the like.
    Directive,
    /// `%1`, `*name` or `@iota`.
    Register(Access),
    /// Anything between single or double quotes.
    Quoted,
    /// `[[a, b{c}]]`
    Attributes,
    /// `(`, or `*(`.
    Open {
        /// Whether the result is reached through a pointer.
        dereferenced: bool,
    },
    /// `)`
    Close,
    /// `[`
    OpenList,
    /// `]`
    CloseList,
    /// `^`
    Caret,
}

/// A kind and a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Its text, with any sigil, quotes or brackets.
    pub span: Span,
}

pub(super) enum Lexeme {
    Token(Token),
    Comment(Span),
    Newline,
    End,
}

/// Why no token starts at an offset.
#[derive(Clone, Copy)]
pub(super) enum Flaw {
    Unexpected(usize),
    Unterminated(usize),
    UnclosedAttributes(usize),
    BareSigil(usize),
}

type Input<'s> = &'s [u8];
type Scanned<'s, T> = IResult<Input<'s>, T, ()>;

/// The lexeme at or after `position`, and the offset at which it ends.
#[inline(always)]
pub(super) fn lexeme(text: &str, position: usize) -> Result<(usize, Lexeme), Flaw> {
    let offset = |rest: Input<'_>| text.len() - rest.len();
    let input = &text.as_bytes()[position..];
    let input = blanks(input).map_or(input, |(rest, _)| rest);
    let start = offset(input);
    let token = |kind, rest| {
        (offset(rest), Lexeme::Token(Token { kind, span: Span::new(start, offset(rest)) }))
    };
    let punctuation = |kind| value(kind, take(1usize)).parse(input);

    // One byte picks the parser, which is much faster than trying each in turn.
    let (scanned, flaw): (Scanned<'_, TokenKind>, fn(usize) -> Flaw) = match input {
        [b'a'..=b'z', ..] => {
            return word(input)
                .map(|(rest, _)| token(TokenKind::Word, rest))
                .map_err(|_| Flaw::Unexpected(start));
        }
        [] => return Ok((start, Lexeme::End)),
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => {
            return Ok((offset(rest), Lexeme::Newline));
        }
        [b';', ..] | [b'-', b'-', ..] => {
            let end = start + memchr::memchr2(b'\n', b'\r', input).unwrap_or(input.len());
            return Ok((end, Lexeme::Comment(Span::new(start, end))));
        }
        [b'%', b'(', rest @ ..] => {
            (Ok((rest, TokenKind::Open { dereferenced: false })), Flaw::BareSigil)
        }
        [b'%', rest @ ..] => (register(Access::Direct, rest), Flaw::BareSigil),
        [b'@', rest @ ..] => (register(Access::Indirect, rest), Flaw::BareSigil),
        [b'*', rest @ ..] => (pointer(rest), Flaw::BareSigil),
        [b'.', b'a'..=b'z' | b'A'..=b'Z', ..] => (directive(input), Flaw::Unexpected),
        [quote @ (b'"' | b'\''), rest @ ..] => (quoted(*quote, rest), Flaw::Unterminated),
        [b'[', b'[', rest @ ..] => (attributes(rest), Flaw::UnclosedAttributes),
        [b'(', ..] => (punctuation(TokenKind::Open { dereferenced: false }), Flaw::Unexpected),
        [b')', ..] => (punctuation(TokenKind::Close), Flaw::Unexpected),
        [b'[', ..] => (punctuation(TokenKind::OpenList), Flaw::Unexpected),
        [b']', ..] => (punctuation(TokenKind::CloseList), Flaw::Unexpected),
        [b'^', ..] => (punctuation(TokenKind::Caret), Flaw::Unexpected),
        [b'/', ..] => return Err(Flaw::Unexpected(start)),
        _ => (value(TokenKind::Word, word).parse(input), Flaw::Unexpected),
    };
    let (rest, kind) = scanned.map_err(|_| flaw(start))?;
    Ok(token(kind, rest))
}

#[inline]
fn blanks(input: Input<'_>) -> Scanned<'_, Input<'_>> {
    take_while(|byte| byte == b' ' || byte == b'\t').parse(input)
}

#[inline]
fn is_word_byte(byte: u8) -> bool {
    const WORD_BYTES: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0u8;
        while byte < 128 {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b':' | b'/' | b'.' | b'+');
            byte += 1;
        }
        table
    };
    WORD_BYTES[usize::from(byte)]
}

#[inline(always)]
fn word(input: Input<'_>) -> Scanned<'_, Input<'_>> {
    match take_while1(is_word_byte).parse(input) {
        Ok(([b'-' | 0x80..=0xff, ..], _)) | Err(_) => unusual_word(input),
        plain => plain,
    }
}

/// A word with a hyphen, which must not start a comment, or a letter outside ASCII.
#[cold]
fn unusual_word(input: Input<'_>) -> Scanned<'_, Input<'_>> {
    let hyphen = terminated(tag("-"), not(tag("-")));
    let wide = recognize((
        verify(take(1usize), |lead: &[u8]| lead[0] >= 0xc0),
        take_while(|byte: u8| byte >> 6 == 2),
    ));
    let letter = verify(wide, |bytes: &[u8]| {
        str::from_utf8(bytes).is_ok_and(|c| c.starts_with(char::is_alphanumeric))
    });
    recognize(many1_count(alt((take_while1(is_word_byte), hyphen, letter)))).parse(input)
}

#[inline(always)]
fn register(access: Access, input: Input<'_>) -> Scanned<'_, TokenKind> {
    value(TokenKind::Register(access), preceded(blanks, word)).parse(input)
}

fn pointer(input: Input<'_>) -> Scanned<'_, TokenKind> {
    let bracket = value(TokenKind::Open { dereferenced: true }, (blanks, tag("(")));
    alt((bracket, |input| register(Access::Pointer, input))).parse(input)
}

fn directive(input: Input<'_>) -> Scanned<'_, TokenKind> {
    let name = take_while1(|byte: u8| byte.is_ascii_alphanumeric() || byte == b'_');
    value(TokenKind::Directive, (tag("."), name, opt(tag(":")))).parse(input)
}

fn attributes(input: Input<'_>) -> Scanned<'_, TokenKind> {
    value(TokenKind::Attributes, (take_till(|byte| matches!(byte, b']' | b'\n')), tag("]]")))
        .parse(input)
}

/// The rest of a literal, which may span lines.
fn quoted(quote: u8, input: Input<'_>) -> Scanned<'_, TokenKind> {
    let plain = take_while1(|byte| byte != quote && byte != b'\\');
    let escape = recognize((tag("\\"), take(1usize)));
    let contents = recognize(opt(many1_count(alt((plain, escape)))));
    let (rest, contents) = terminated(contents, take(1usize)).parse(input)?;
    // A quote on a later line, with more text after it, opens another literal: this one is open.
    let ends_operand = match rest.trim_ascii_start() {
        [] | [b';' | b')' | b'[' | b']', ..] | [b'-', b'-', ..] => true,
        after_blanks => rest[..rest.len() - after_blanks.len()].contains(&b'\n'),
    };
    if !ends_operand && contents.contains(&b'\n') {
        return Err(nom::Err::Error(()));
    }
    Ok((rest, TokenKind::Quoted))
}
