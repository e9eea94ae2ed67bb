//! Bit strings of any width, and arithmetic on them.

use std::fmt;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{One, Zero};

use super::MAX_BITS;
use super::fault::{self, Result};
use crate::semantics::index;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Bits {
    /// Always below two to the power of `width`.
    value: BigUint,
    width: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    Increment,
    Decrement,
    Addition,
    Subtraction,
    Multiplication,
    Division,
}

/// What becomes of a result that does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Overflow {
    Wrap,
    Throw,
    Saturate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Left,
    Right,
}

fn ones(width: u64) -> BigUint {
    (BigUint::one() << width) - 1u8
}

impl Bits {
    /// The low `width` bits of `value`.
    fn clipped(value: BigUint, width: u64) -> Self {
        Self { value: if value.bits() > width { value & ones(width) } else { value }, width }
    }

    pub fn zeros(width: u64) -> Result<Self> {
        if width > MAX_BITS {
            return Err(fault::plain(format!("a bit string has at most {MAX_BITS} bits")));
        }
        Ok(Self { value: BigUint::ZERO, width })
    }

    /// From binary digits, most significant first.
    pub fn parse(digits: &str) -> Self {
        let value = BigUint::parse_bytes(digits.as_bytes(), 2).unwrap_or_default();
        Self { value, width: digits.len() as u64 }
    }

    pub fn of_integer(value: u64) -> Self {
        Self { value: value.into(), width: u64::BITS.into() }
    }

    pub fn low_word(&self) -> u64 {
        self.value.iter_u64_digits().next().unwrap_or(0)
    }

    pub fn width(&self) -> u64 {
        self.width
    }

    pub fn is_zero(&self) -> bool {
        self.value.is_zero()
    }

    fn is_negative(&self) -> bool {
        self.width > 0 && self.value.bits() == self.width
    }

    fn unsigned(&self) -> BigInt {
        self.value.clone().into()
    }

    fn signed(&self) -> BigInt {
        if self.is_negative() {
            self.unsigned() - (BigInt::one() << self.width)
        } else {
            self.unsigned()
        }
    }

    pub fn bit(&self, index: i64) -> Result<bool> {
        Ok(self.value.bit(index::bit(index, self.width)?))
    }

    pub fn set_bit(&mut self, index: i64, value: bool) -> Result<()> {
        self.value.set_bit(index::bit(index, self.width)?, value);
        Ok(())
    }

    pub fn inverted(&self) -> Self {
        Self { value: &self.value ^ ones(self.width), width: self.width }
    }

    /// Combines the bits that both operands have. Any others of this one's width are zero.
    pub fn bitwise(&self, other: &Self, combine: fn(&BigUint, &BigUint) -> BigUint) -> Self {
        let common = Self::clipped(combine(&self.value, &other.value), self.width.min(other.width));
        Self { width: self.width, ..common }
    }

    /// The `distance` bits that a shift would push out.
    pub fn shifted_out(&self, direction: Direction, distance: u64) -> Result<Self> {
        let width = Self::zeros(distance)?.width;
        Ok(match direction {
            Direction::Left => Self { value: (&self.value << distance) >> self.width, width },
            Direction::Right => Self::clipped(self.value.clone(), width),
        })
    }

    pub fn shift(&mut self, direction: Direction, distance: u64, keep_sign: bool) {
        let (distance, negative) = (distance.min(self.width), keep_sign && self.is_negative());
        match direction {
            Direction::Left => {
                *self = Self::clipped(&self.value << distance, self.width);
                if keep_sign && self.width > 0 {
                    self.value.set_bit(self.width - 1, negative);
                }
            }
            Direction::Right => {
                self.value >>= distance;
                // A shift by the whole width clears the sign too.
                if negative && distance < self.width {
                    self.value |= ones(distance) << (self.width - distance);
                }
            }
        }
    }

    pub fn rotate(&mut self, direction: Direction, distance: i64) -> Result<()> {
        let distance = index::rotation(distance, self.width)?;
        let left = if direction == Direction::Left { distance } else { self.width - distance };
        let rotated = (&self.value << left) | (&self.value >> (self.width - left));
        *self = Self::clipped(rotated, self.width);
        Ok(())
    }

    /// The result at this operand's width. An increment or decrement ignores `right`.
    pub fn calculate(
        &self,
        operation: Operation,
        overflow: Overflow,
        right: &Self,
    ) -> Result<Self> {
        let left = self.signed();
        // Wrapping sums and products pad a narrow right operand with zeros, whatever its sign.
        let factor = || if overflow == Overflow::Wrap { right.unsigned() } else { right.signed() };
        let exact = match operation {
            Operation::Increment => left + 1,
            Operation::Decrement => left - 1,
            Operation::Addition => left + factor(),
            Operation::Subtraction => left - right.signed(),
            Operation::Multiplication => left * factor(),
            Operation::Division if right.is_zero() => return Err(fault::plain("division by zero")),
            Operation::Division => left / right.signed(),
        };
        let (sign, magnitude) = exact.clone().into_parts();
        let wrapped = match sign {
            Sign::Minus => Self::clipped(magnitude - 1u8, self.width).inverted(),
            _ => Self::clipped(magnitude, self.width),
        };
        match overflow {
            _ if overflow == Overflow::Wrap || wrapped.signed() == exact => Ok(wrapped),
            Overflow::Throw => {
                Err(fault::plain(format!("CheckedArithmetic{operation:?}SignedOverflow")))
            }
            _ => {
                let largest = Self { value: ones(self.width.saturating_sub(1)), width: self.width };
                Ok(if sign == Sign::Minus { largest.inverted() } else { largest })
            }
        }
    }
}

impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Padded by hand, because a format's width stops at 65,535.
        f.write_str(&"0".repeat((self.width - self.value.bits()) as usize))?;
        if self.is_zero() { Ok(()) } else { write!(f, "{:b}", self.value) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn byte(value: i8) -> Bits {
        Bits::parse(&format!("{value:08b}"))
    }

    #[test]
    fn bytes_calculate_as_i8_does() {
        type Oracle = fn(i32, i32) -> i32;
        let operations: [(Operation, Oracle); 6] = [
            (Operation::Increment, |a, _| a + 1),
            (Operation::Decrement, |a, _| a - 1),
            (Operation::Addition, |a, b| a + b),
            (Operation::Subtraction, |a, b| a - b),
            (Operation::Multiplication, |a, b| a * b),
            (Operation::Division, |a, b| a / b),
        ];
        let samples = [-128, -127, -65, -64, -7, -2, -1, 1, 2, 6, 63, 64, 126, 127];
        for (operation, oracle) in operations {
            for (a, b) in samples.into_iter().flat_map(|a| samples.map(|b| (a, b))) {
                let exact = oracle(a.into(), b.into());
                let result = |overflow| byte(a).calculate(operation, overflow, &byte(b)).ok();
                assert_eq!(result(Overflow::Wrap), Some(byte(exact as i8)));
                assert_eq!(result(Overflow::Throw), i8::try_from(exact).ok().map(byte));
                assert_eq!(result(Overflow::Saturate), Some(byte(exact.clamp(-128, 127) as i8)));
            }
        }
    }

    #[test]
    fn bytes_shift_and_rotate_as_i8_does() {
        for (value, distance) in [-91i8, 77].into_iter().flat_map(|v| (0..8).map(move |d| (v, d))) {
            let after = |change: &dyn Fn(&mut Bits)| {
                let mut bits = byte(value);
                change(&mut bits);
                bits.low_word() as i8
            };
            let far = u64::from(distance);
            assert_eq!(after(&|b| b.shift(Direction::Left, far, false)), value << distance);
            assert_eq!(after(&|b| b.shift(Direction::Right, far, true)), value >> distance);
            let rotated = after(&|b| b.rotate(Direction::Right, far as i64).unwrap());
            assert_eq!(rotated, value.rotate_right(distance));
        }
    }
}
