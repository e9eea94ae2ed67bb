//! Literals. A parser returns `None` for a word that is not even meant as its kind of literal.

use std::borrow::Cow;

use super::Result;
use super::brackets::Word;
use super::items::Lowerer;
use crate::diagnostic::{Finding, Rule};
use crate::ir::Operand;
use crate::ir::escape::{self, Escapes};
use crate::source::Span;

fn invalid<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Finding::new(Rule::InvalidLiteral, span, message).into())
}

fn is_decimal(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The word's digits: its own, or those of the `iota` that it is.
fn numeral<'a>(word: &Word<'a>) -> Cow<'a, str> {
    word.counted.map_or(word.text.into(), |counted| counted.to_string().into())
}

pub(super) fn integer(word: &Word<'_>) -> Option<Result<Operand>> {
    let text = numeral(word);
    if let Ok(value) = text.parse() {
        return Some(Ok(Operand::Integer(value)));
    }
    is_decimal(text.strip_prefix(['-', '+']).unwrap_or(&text)).then(|| {
        invalid(
            word.span,
            format!(
                "an integer literal has 32 bits, so it lies between {} and {}",
                i32::MIN,
                i32::MAX
            ),
        )
    })
}

pub(super) fn float(word: &Word<'_>) -> Option<Result<Operand>> {
    let text = numeral(word);
    let (sign, magnitude) = text.strip_prefix('-').map_or((1.0, &*text), |rest| (-1.0, rest));
    let value = match magnitude.strip_prefix("0x") {
        Some(digits) => sign * u128::from_str_radix(digits, 16).ok()? as f64,
        None => text.parse::<f64>().ok()?,
    };
    if value.is_infinite() && text.contains(|c: char| c.is_ascii_digit()) {
        return Some(invalid(word.span, "this number is too large for a 64-bit float"));
    }
    Some(Ok(Operand::Float(value.into())))
}

pub(super) fn timeout(word: &Word<'_>) -> Option<Result<Operand>> {
    // The module holds one more than the milliseconds, in 32 bits.
    const LONGEST: u32 = u32::MAX - 1;
    if word.text == "infinity" {
        return Some(Ok(Operand::Timeout(None)));
    }
    let (digits, scale) = word
        .text
        .strip_suffix("ms")
        .map(|digits| (digits, 1))
        .or_else(|| Some((word.text.strip_suffix('s')?, 1000)))?;
    is_decimal(digits).then(|| {
        match digits.parse::<u32>().ok().and_then(|count| count.checked_mul(scale)) {
            Some(milliseconds @ ..=LONGEST) => Ok(Operand::Timeout(Some(milliseconds))),
            _ => invalid(
                word.span,
                format!("the longest timeout is {LONGEST}ms, or else `infinity`"),
            ),
        }
    })
}

/// The kernel aborts on a text that is not UTF-8.
pub(super) fn check_unicode<'a>(literal: Cow<'a, str>, word: &Word<'_>) -> Result<Cow<'a, str>> {
    if literal.contains('\\')
        && str::from_utf8(&escape::decode(&literal, Escapes::Numeric)).is_err()
    {
        return invalid(
            word.span,
            "the escapes of this text do not spell UTF-8; a `string` can hold any bytes",
        );
    }
    Ok(literal)
}

/// Warns of the characters that make an editor show a line in another order than it is read.
pub(super) fn check_text_direction(text: &str, findings: &mut Vec<Finding>) {
    for offset in memchr::memchr_iter(0xe2, text.as_bytes()) {
        if let Some(control @ ('\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')) =
            text[offset..].chars().next()
        {
            let message = format!(
                "the invisible character U+{:04X} changes the direction of the text",
                control as u32
            );
            findings.push(Finding::new(
                Rule::MisleadingLiteral,
                Span::new(offset, offset + control.len_utf8()),
                message,
            ));
        }
    }
}

impl Lowerer<'_> {
    pub fn bits(&mut self, word: &Word<'_>) -> Option<Result<Operand>> {
        let (prefix, digits) = word.text.split_at_checked(2)?;
        let (digit_bits, base) = match prefix {
            "0b" => (1, "binary"),
            "0o" => (3, "octal"),
            "0x" => (4, "hexadecimal"),
            _ => return None,
        };
        let values: Option<Vec<_>> =
            digits.chars().map(|digit| digit.to_digit(1 << digit_bits)).collect();
        let Some(values) = values.filter(|values| !values.is_empty()) else {
            return Some(invalid(
                word.span,
                format!("`{prefix}` must be followed by {base} digits"),
            ));
        };
        let bits_of = |value: u32| {
            (0..digit_bits).rev().map(move |bit| if value >> bit & 1 == 1 { '1' } else { '0' })
        };
        let written: String = values.into_iter().flat_map(bits_of).collect();
        let kept = if digit_bits == 1 { &written } else { written.trim_start_matches('0') };
        let width = kept.len().max(1).next_multiple_of(8);
        if written.len() - kept.len() >= digit_bits && written.len() >= width + digit_bits {
            let message = format!(
                "this literal is only {width} bits wide, because {base} drops leading zeros"
            );
            self.report(
                Finding::new(Rule::MisleadingLiteral, word.span, message)
                    .help("a `0b` literal keeps them"),
            );
        }
        let padded = "0".repeat(width - kept.len()) + kept;
        Some(Ok(Operand::Literal(self.out.module.symbols.intern(&padded))))
    }

    /// What stands between a word's quotes, with line endings made plain.
    pub fn quoted<'w>(
        &mut self,
        word: &Word<'w>,
        escapes: Option<Escapes>,
    ) -> Result<Cow<'w, str>> {
        let literal = &word.text[1..word.text.len() - 1];
        if memchr::memchr3(0, b'\\', b'\r', literal.as_bytes()).is_none() {
            return Ok(literal.into());
        }
        let start = word.span.start as usize + 1;
        if let Some(nul) = literal.find('\0') {
            let message =
                "a literal cannot hold a raw NUL byte; in a string or text, write `\\x00`";
            return invalid(Span::new(start + nul, start + nul + 1), message);
        }
        let unknown = escapes
            .into_iter()
            .flat_map(|escapes| escape::scan(literal, escapes))
            .filter(|escape| escape.byte.is_none());
        for escape in unknown {
            let span = Span::new(start + escape.range.start, start + escape.range.end);
            let message = format!(
                "`\\{}` starts no escape here, so the backslash is just dropped",
                literal[escape.range][1..].escape_debug()
            );
            let help = "the escapes are \\a \\b \\f \\n \\r \\t \\v \\\\ and, outside atoms, \\ooo and lower-case \\xhh";
            self.report(Finding::new(Rule::MisleadingLiteral, span, message).help(help));
        }
        Ok(literal.replace("\r\n", "\n").into())
    }
}
