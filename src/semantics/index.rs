//! Where an index leads in a vector, a text or a bit string.

use std::ops::Range;

use super::{Error, Result};

/// The index of a `vpop` that gives none: the last element.
pub const DEFAULT_POP: i64 = -1;
/// The index of a `vinsert` that gives none: the front.
pub const DEFAULT_INSERT: i64 = 0;

/// A negative index counts from the end. One that passes the start wraps round to a huge position.
#[inline]
fn position(index: i64, length: usize) -> u64 {
    if index < 0 { (length as u64).wrapping_add_signed(index) } else { index as u64 }
}

/// The element that `vat` or `vpop` reaches.
///
/// # Errors
///
/// If the vector has no such element.
#[inline]
pub fn element(index: i64, length: usize) -> Result<usize> {
    match position(index, length) {
        position if position < length as u64 => Ok(position as usize),
        _ if length == 0 => Err(Error::EmptyVector { index }),
        _ => Err(Error::NoElement { index, length }),
    }
}

/// The position at which `vinsert` puts its value.
///
/// # Errors
///
/// If it lies before the start or past the end.
#[inline]
pub fn insertion(index: i64, length: usize) -> Result<usize> {
    match position(index, length) {
        position if position <= length as u64 => Ok(position as usize),
        _ => Err(Error::NoElement { index, length }),
    }
}

/// The character that `textat` reaches, in a text of `length` characters.
///
/// # Errors
///
/// If the text has no such character.
#[inline]
pub fn character(index: i64, length: usize) -> Result<usize> {
    match position(index, length) {
        position if position < length as u64 => Ok(position as usize),
        position => Err(Error::NoCharacter { position, length }),
    }
}

/// The characters that `textsub` takes. A bound outside the text stands for its end.
#[inline]
pub fn subtext(start: i64, end: i64, length: usize) -> Range<usize> {
    let end = position(end, length).min(length as u64);
    position(start, length).min(end) as usize..end as usize
}

/// A width, the distance of a shift, a limit on reading, or the source of `bits_of_integer`.
///
/// # Errors
///
/// If it is negative.
#[inline]
pub fn unsigned(value: i64) -> Result<u64> {
    value.try_into().map_err(|_| Error::Negative)
}

/// The bit that `bitat` or `bitset` reaches, counted from the least significant.
///
/// # Errors
///
/// If the index is negative or past the width.
pub fn bit(index: i64, width: u64) -> Result<u64> {
    let index = unsigned(index)?;
    if index < width { Ok(index) } else { Err(Error::NoBit { index, width }) }
}

/// The distance of `rol` or `ror`.
///
/// # Errors
///
/// If it is negative or more than the width.
pub fn rotation(distance: i64, width: u64) -> Result<u64> {
    let distance = unsigned(distance)?;
    if distance <= width { Ok(distance) } else { Err(Error::LongRotation { distance, width }) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::isa::Tag;

    #[test]
    fn a_negative_index_counts_from_the_end() {
        let indexes = [i64::MIN, -4, -3, -1, 0, 2, 3, 4];
        let inside = [None, None, Some(0), Some(2), Some(0), Some(2), None, None];
        assert_eq!(indexes.map(|index| element(index, 3).ok()), inside);
        assert_eq!(indexes.map(|index| character(index, 3).ok()), inside);
        let gaps = [None, None, Some(0), Some(2), Some(0), Some(2), Some(3), None];
        assert_eq!(indexes.map(|index| insertion(index, 3).ok()), gaps);
        assert_eq!([subtext(1, -1, 5), subtext(3, 9, 5), subtext(4, 2, 5)], [1..4, 3..5, 2..2]);
    }

    #[test]
    fn each_failure_has_its_tag() {
        assert_eq!(element(DEFAULT_POP, 0).map_err(Error::tag), Err(Tag::OutOfBounds));
        assert_eq!(character(0, 0).map_err(Error::tag), Err(Tag::OutOfRange));
        assert_eq!(bit(-1, 8).map_err(Error::tag), Err(Tag::Exception));
        assert_eq!(bit(8, 8).map_err(Error::tag), Err(Tag::OutOfBounds));
        assert_eq!((rotation(8, 8).ok(), rotation(9, 8).ok()), (Some(8), None));
    }
}
