//! The four conversions.

use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{char, digit0, digit1, hex_digit0, one_of};
use nom::combinator::{opt, verify};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::{Error, Result};
use crate::isa::Op;

/// The nearest float.
#[inline]
pub fn itof(value: i64) -> f64 {
    value as f64
}

/// Rounds towards zero. A float that is too large gives the nearest integer, and NaN gives 0.
#[inline]
pub fn ftoi(value: f64) -> i64 {
    value as i64
}

type Parsed<'a, T> = IResult<&'a str, T, ()>;

fn integer(input: &str) -> Parsed<'_, &str> {
    spelt((opt(one_of("+-")), digit1)).map(|(text, _)| text).parse(input)
}

/// Like nom's `consumed`, which loses the digits that end an input.
fn spelt<'a, T>(
    mut parser: impl Parser<&'a str, Output = T, Error = ()>,
) -> impl FnMut(&'a str) -> Parsed<'a, (&'a str, T)> {
    move |input| {
        let (rest, output) = parser.parse(input)?;
        Ok((rest, (&input[..input.len() - rest.len()], output)))
    }
}

/// The digits before and after an optional point, of which there must be some.
fn mantissa<'a>(
    digits: fn(&'a str) -> Parsed<'a, &'a str>,
) -> impl Parser<&'a str, Output = (&'a str, &'a str), Error = ()> {
    let parts = (digits, opt(preceded(char('.'), digits)));
    let parts = parts.map(|(whole, fraction)| (whole, fraction.unwrap_or("")));
    verify(parts, |(whole, fraction): &(&str, &str)| whole.len() + fraction.len() > 0)
}

/// A magnitude as C's `strtod` reads it, and whether it is out of range.
fn magnitude(input: &str) -> Parsed<'_, (f64, bool)> {
    let ranged = |value: f64, (whole, fraction): (&str, &str)| {
        (value, !value.is_normal() && whole.chars().chain(fraction.chars()).any(|c| c != '0'))
    };
    let hexadecimal =
        (tag_no_case("0x"), mantissa(hex_digit0), opt(preceded(one_of("pP"), integer))).map(
            |(_, (whole, fraction), exponent)| {
                let digits = whole.chars().chain(fraction.chars()).filter_map(|c| c.to_digit(16));
                let value = digits.fold(0.0, |value, digit| value * 16.0 + f64::from(digit));
                let exponent = exponent.and_then(|text| text.parse().ok()).unwrap_or(0.0);
                ranged(value * (exponent - 4.0 * fraction.len() as f64).exp2(), (whole, fraction))
            },
        );
    let decimal = spelt((mantissa(digit0), opt((one_of("eE"), integer))))
        .map(|(text, (digits, _))| ranged(text.parse().unwrap_or(f64::NAN), digits));
    let infinity = tag_no_case("inf").map(|_| (f64::INFINITY, false));
    alt((hexadecimal, decimal, infinity, tag_no_case("nan").map(|_| (f64::NAN, false))))
        .parse(input)
}

/// The ASCII text after any leading spaces.
fn numeric_part(string: &[u8]) -> &str {
    let valid = string.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let ascii = valid.split(|c: char| !c.is_ascii()).next().unwrap_or("");
    ascii.trim_start_matches([' ', '\t', '\n', '\x0b', '\x0c', '\r'])
}

/// The integer at the start of a string. Leading spaces, and whatever follows it, are ignored.
///
/// # Errors
///
/// If there is none, or it does not fit 32 bits.
pub fn stoi(string: &[u8]) -> Result<i64> {
    let (_, digits) = integer(numeric_part(string)).map_err(|_| Error::NotANumber(Op::Stoi))?;
    digits.parse::<i32>().map(i64::from).map_err(|_| Error::NumberOutOfRange(Op::Stoi))
}

/// The float at the start of a string, as C's `strtod` reads it.
///
/// # Errors
///
/// If there is none, or it is too large or too small for a normal float.
pub fn stof(string: &[u8]) -> Result<f64> {
    match (opt(one_of("+-")), magnitude).parse(numeric_part(string)) {
        Ok((_, (_, (_, true)))) => Err(Error::NumberOutOfRange(Op::Stof)),
        Ok((_, (sign, (value, _)))) => Ok(if sign == Some('-') { -value } else { value }),
        Err(_) => Err(Error::NotANumber(Op::Stof)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_from_the_start_of_a_string() {
        let integers = [" +12px", "-2147483648", "2147483648", "- 1", ""];
        let read = integers.map(|text| stoi(text.as_bytes()).ok());
        assert_eq!(read, [Some(12), Some(-2_147_483_648), None, None, None]);

        let floats =
            ["\t-1.5e2x", "1e", "3.25", ".5é", "0x1.8p1", "0xg", "INFINITY", "0e999", "1e999", "."];
        let read = floats.map(|text| stof(text.as_bytes()).ok());
        let expected = [-150.0, 1.0, 3.25, 0.5, 3.0, 0.0, f64::INFINITY, 0.0].map(Some);
        assert_eq!((&read[..8], &read[8..]), (&expected[..], &[None, None][..]));
    }
}
