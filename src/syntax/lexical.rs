//! The nom parsers of single tokens. They scan bytes, and look at characters only outside ASCII.

use nom::branch::alt;
use nom::bytes::complete::{take, take_till, take_while, take_while1};
use nom::combinator::{eof, not, recognize, value, verify};
use nom::multi::many1_count;
use nom::sequence::terminated;
use nom::{IResult, Parser};

use super::{SetName, Sigil};

pub(super) type Input<'s> = &'s [u8];
pub(super) type Parsed<'s, T = ()> = IResult<Input<'s>, T, ()>;

pub(super) const NO_MATCH: nom::Err<()> = nom::Err::Error(());

/// Like nom's `tag`, which is not inlined and so costs a twentieth of assembling.
#[inline(always)]
pub(super) fn tag<'s>(text: &'static str) -> impl Fn(Input<'s>) -> Parsed<'s, Input<'s>> {
    move |input| Ok((input.strip_prefix(text.as_bytes()).ok_or(NO_MATCH)?, &input[..text.len()]))
}

#[inline(always)]
pub(super) fn blanks(input: Input<'_>) -> Parsed<'_, Input<'_>> {
    take_while(|byte| byte == b' ' || byte == b'\t').parse(input)
}

#[inline(always)]
pub(super) fn line_break(input: Input<'_>) -> Parsed<'_, Input<'_>> {
    alt((tag("\n"), tag("\r\n"))).parse(input)
}

#[inline(always)]
pub(super) fn comment(input: Input<'_>) -> Parsed<'_> {
    let (rest, _) = alt((tag(";"), tag("--"))).parse(input)?;
    Ok((&rest[memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())..], ()))
}

/// Everything before the line ending.
pub(super) fn rest_of_line(input: Input<'_>) -> Parsed<'_> {
    let line = memchr::memchr(b'\n', input).map_or(input, |end| &input[..end]);
    let is_crlf = line.len() < input.len() && line.ends_with(b"\r");
    Ok((&input[line.len() - usize::from(is_crlf)..], ()))
}

/// Whether nothing more can belong to the phrase that is being read.
#[inline(always)]
pub(super) fn is_end_of_phrase(input: Input<'_>) -> bool {
    match input {
        [b'%', ..] => false,
        [] | [b'\n' | b';' | b')' | b']', ..] | [b'\r', b'\n', ..] | [b'-', b'-', ..] => true,
        _ => false,
    }
}

#[inline(always)]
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

/// A mnemonic, name or number.
#[inline(always)]
pub(super) fn word(input: Input<'_>) -> Parsed<'_, Input<'_>> {
    match input {
        [b'/', ..] | [b'.', b'a'..=b'z' | b'A'..=b'Z', ..] => Err(NO_MATCH),
        _ => word_characters(input),
    }
}

#[inline(always)]
fn word_characters(input: Input<'_>) -> Parsed<'_, Input<'_>> {
    match take_while(is_word_byte).parse(input)? {
        ([b'-' | 0x80..=0xff, ..], _) => unusual_word(input),
        (_, []) => Err(NO_MATCH),
        plain => Ok(plain),
    }
}

/// A word with a hyphen, which must not start a comment, or a letter outside ASCII.
#[cold]
fn unusual_word(input: Input<'_>) -> Parsed<'_, Input<'_>> {
    let hyphen = terminated(tag("-"), not(tag("-")));
    let letter = verify(character, |bytes: &[u8]| {
        str::from_utf8(bytes).is_ok_and(|text| text.starts_with(char::is_alphanumeric))
    });
    recognize(many1_count(alt((take_while1(is_word_byte), hyphen, letter)))).parse(input)
}

/// One character of UTF-8.
pub(super) fn character(input: Input<'_>) -> Parsed<'_, Input<'_>> {
    recognize((take(1usize), take_while(|byte: u8| byte >> 6 == 2))).parse(input)
}

#[inline(always)]
pub(super) fn register(input: Input<'_>) -> Parsed<'_, Sigil> {
    let (sigil, rest) = match input {
        [b'%', rest @ ..] => (Sigil::Percent, rest),
        [b'@', rest @ ..] => (Sigil::At, rest),
        [b'*', rest @ ..] => (Sigil::Star, rest),
        _ => return Err(NO_MATCH),
    };
    let (rest, _) = word_characters(rest).or_else(|_| word_characters(blanks(rest)?.0))?;
    Ok((rest, sigil))
}

#[inline(always)]
pub(super) fn set_name(input: Input<'_>) -> Parsed<'_, SetName> {
    // Two in five words of a program are this one.
    if let [b'l', b'o', b'c', b'a', b'l', rest @ ..] = input
        && let [b' ' | b'\n' | b')', ..] = rest
    {
        return Ok((rest, SetName::Local));
    }
    let (rest, name) = word_characters(input)?;
    Ok((rest, SetName::spelt(name).ok_or(NO_MATCH)?))
}

/// `(`, `%(` or `*(`. Gives whether it is the last.
#[inline]
pub(super) fn open(input: Input<'_>) -> Parsed<'_, bool> {
    let dereferenced = (tag("*"), blanks, tag("("));
    alt((value(false, tag("(")), value(false, tag("%(")), value(true, dereferenced))).parse(input)
}

#[inline]
pub(super) fn directive(input: Input<'_>) -> Parsed<'_, Input<'_>> {
    let [b'.', b'a'..=b'z' | b'A'..=b'Z', rest @ ..] = input else { return Err(NO_MATCH) };
    let (rest, _) = take_while(|byte: u8| byte.is_ascii_alphanumeric() || byte == b'_')(rest)?;
    let rest = rest.strip_prefix(b":").unwrap_or(rest);
    Ok((rest, &input[..input.len() - rest.len()]))
}

pub(super) fn attributes(input: Input<'_>) -> Parsed<'_> {
    value((), (tag("[["), take_till(|byte| matches!(byte, b']' | b'\n')), tag("]]"))).parse(input)
}

/// A literal with its quotes.
pub(super) fn quoted(may_span_lines: bool, input: Input<'_>) -> Parsed<'_> {
    let &[quote @ (b'"' | b'\''), ref contents @ ..] = input else { return Err(NO_MATCH) };
    let (mut rest, mut spans_lines) = (contents, false);
    let rest = loop {
        let special = memchr::memchr3(quote, b'\\', b'\n', rest).ok_or(NO_MATCH)?;
        rest = match &rest[special..] {
            [b'\n', after @ ..] | [b'\\', b'\n', after @ ..] if may_span_lines => {
                spans_lines = true;
                after
            }
            [b'\\', escaped, after @ ..] if *escaped != b'\n' => after,
            [last, after @ ..] if *last == quote => break after,
            _ => return Err(NO_MATCH),
        };
    };
    // A quote on a later line, with more text after it, opens another literal: this one is open.
    let ends_operand = |(next, _)| is_end_of_phrase(next) || next.starts_with(b"[");
    if spans_lines && !blanks(rest).is_ok_and(ends_operand) {
        Err(NO_MATCH)
    } else {
        Ok((rest, ()))
    }
}

/// One of the lines that git writes around a merge conflict.
pub(super) fn conflict_marker(input: Input<'_>) -> Parsed<'_> {
    let marker = alt((tag("<<<<<<<"), tag("|||||||"), tag("======="), tag(">>>>>>>")));
    value((), (marker, alt((tag(" "), line_break, eof)))).parse(input)?;
    rest_of_line(input)
}
