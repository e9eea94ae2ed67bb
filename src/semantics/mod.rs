//! Arithmetic, conversions and indexing, as pure functions.
//!
//! The machine runs instructions with these functions and the analyser folds constants with them,
//! so the two cannot disagree. They follow `spec/machine.md`. Where the Viua kernel does something
//! else, a function whose name starts with `kernel_` says when.

mod convert;
pub mod index;
mod number;

pub use self::convert::{ftoi, itof, stof, stoi};
pub use self::number::{Arithmetic, Comparison, Number};
use crate::isa::{Op, Tag};

/// Why an operation throws. It displays as the exception's message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("zero division")]
    ZeroDivision,
    #[error("invalid argument for {0}")]
    NotANumber(Op),
    #[error("out of range for {0}")]
    NumberOutOfRange(Op),
    #[error("number is negative")]
    Negative,
    #[error("positive index {index} with empty vector")]
    EmptyVector { index: i64 },
    #[error("{} index {index} with size {length}", if *index < 0 { "negative" } else { "positive" })]
    NoElement { index: i64, length: usize },
    #[error("index {position} is out of range for string of {length} characters")]
    NoCharacter { position: u64, length: usize },
    #[error("bit {index} with width {width}")]
    NoBit { index: u64, width: u64 },
    #[error("rotation by {distance} with width {width}")]
    LongRotation { distance: u64, width: u64 },
}

impl Error {
    /// The tag that `catch` matches.
    pub fn tag(self) -> Tag {
        match self {
            Self::ZeroDivision => Tag::ZeroDivision,
            Self::NotANumber(_) | Self::NumberOutOfRange(_) | Self::Negative => Tag::Exception,
            Self::EmptyVector { .. }
            | Self::NoElement { .. }
            | Self::NoBit { .. }
            | Self::LongRotation { .. } => Tag::OutOfBounds,
            Self::NoCharacter { .. } => Tag::OutOfRange,
        }
    }

    /// Whether the kernel aborts instead of throwing, so that no handler helps there.
    pub fn kernel_aborts(self) -> bool {
        matches!(self, Self::NoBit { .. } | Self::LongRotation { .. })
    }
}

/// The result of an operation that can throw.
pub type Result<T> = std::result::Result<T, Error>;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::isa::Op;

    #[test]
    fn a_divisor_takes_the_type_of_its_dividend() {
        let divide = Arithmetic::of(Op::Div).unwrap();
        assert_eq!(divide.apply(Number::Integer(7), Number::Float(2.5)), Ok(Number::Integer(3)));
        let error = divide.apply(Number::Integer(7), Number::Float(0.5)).unwrap_err();
        assert_eq!(error.tag(), Tag::ZeroDivision);
    }
}
