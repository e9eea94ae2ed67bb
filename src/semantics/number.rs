//! Arithmetic and comparison. The right operand is always converted to the type of the left one.

use std::cmp::Ordering;

use super::{Error, Result, ftoi, itof};
use crate::isa::Op;

/// An operand of arithmetic. `==` compares representations; [`Comparison::Equal`] is `eq`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// An integer, which wraps on overflow.
    Integer(i64),
    /// A float.
    Float(f64),
}

impl Number {
    /// The number, rounded towards zero.
    #[inline]
    pub fn to_integer(self) -> i64 {
        match self {
            Self::Integer(value) => value,
            Self::Float(value) => ftoi(value),
        }
    }

    /// The nearest float.
    #[inline]
    pub fn to_float(self) -> f64 {
        match self {
            Self::Integer(value) => itof(value),
            Self::Float(value) => value,
        }
    }

    /// Whether dividing `dividend` by this number throws. Only the dividend's type matters.
    #[inline]
    pub fn is_zero_divisor_of(self, dividend: Self) -> bool {
        match dividend {
            Self::Integer(_) => self.to_integer() == 0,
            Self::Float(_) => self.to_float() == 0.0,
        }
    }

    /// Whether the kernel throws on this divisor: it does for all strictly between -1 and 1, even
    /// if the dividend is a float.
    pub fn kernel_is_zero_divisor(self) -> bool {
        self.to_float().abs() < 1.0
    }

    /// How the number compares with `right`. A float is unordered against NaN.
    #[inline]
    pub fn compare(self, right: Self) -> Option<Ordering> {
        match self {
            Self::Integer(left) => Some(left.cmp(&right.to_integer())),
            Self::Float(left) => left.partial_cmp(&right.to_float()),
        }
    }
}

/// An instruction that takes two numbers and gives one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    /// `add`
    Add,
    /// `sub`
    Subtract,
    /// `mul`
    Multiply,
    /// `div`
    Divide,
}

impl Arithmetic {
    /// The operation of an instruction, if it is one of these.
    pub const fn of(op: Op) -> Option<Self> {
        Some(match op {
            Op::Add => Self::Add,
            Op::Sub => Self::Subtract,
            Op::Mul => Self::Multiply,
            Op::Div => Self::Divide,
            _ => return None,
        })
    }

    /// The result, which has the type of `left`.
    ///
    /// # Errors
    ///
    /// On division by zero.
    #[inline(always)]
    pub fn apply(self, left: Number, right: Number) -> Result<Number> {
        if self == Self::Divide && right.is_zero_divisor_of(left) {
            return Err(Error::ZeroDivision);
        }
        Ok(match left {
            Number::Integer(left) => Number::Integer(match self {
                Self::Add => left.wrapping_add(right.to_integer()),
                Self::Subtract => left.wrapping_sub(right.to_integer()),
                Self::Multiply => left.wrapping_mul(right.to_integer()),
                Self::Divide => left.wrapping_div(right.to_integer()),
            }),
            Number::Float(left) => Number::Float(match self {
                Self::Add => left + right.to_float(),
                Self::Subtract => left - right.to_float(),
                Self::Multiply => left * right.to_float(),
                Self::Divide => left / right.to_float(),
            }),
        })
    }
}

/// An instruction that takes two numbers and gives a boolean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    /// `lt`
    Less,
    /// `lte`
    LessOrEqual,
    /// `gt`
    Greater,
    /// `gte`
    GreaterOrEqual,
    /// `eq`
    Equal,
}

impl Comparison {
    /// The comparison of an instruction, if it is one of these.
    pub const fn of(op: Op) -> Option<Self> {
        Some(match op {
            Op::Lt => Self::Less,
            Op::Lte => Self::LessOrEqual,
            Op::Gt => Self::Greater,
            Op::Gte => Self::GreaterOrEqual,
            Op::Eq => Self::Equal,
            _ => return None,
        })
    }

    /// Whether the comparison is true of operands that are ordered like this.
    #[inline(always)]
    pub fn accepts(self, ordering: Ordering) -> bool {
        match self {
            Self::Less => ordering.is_lt(),
            Self::LessOrEqual => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::GreaterOrEqual => ordering.is_ge(),
            Self::Equal => ordering.is_eq(),
        }
    }

    /// The result. Swapping an integer and a float can change it: `12 eq 12.5` is true, and
    /// `12.5 eq 12` is not.
    #[inline(always)]
    pub fn holds(self, left: Number, right: Number) -> bool {
        left.compare(right).is_some_and(|ordering| self.accepts(ordering))
    }
}

#[cfg(test)]
mod tests {
    use super::Number::{Float, Integer};
    use super::*;

    #[test]
    fn the_right_operand_takes_the_type_of_the_left() {
        assert_eq!(Arithmetic::Multiply.apply(Integer(8), Float(12.5)), Ok(Integer(96)));
        assert_eq!(Arithmetic::Multiply.apply(Float(12.5), Integer(8)), Ok(Float(100.0)));
        assert!(Comparison::Equal.holds(Integer(12), Float(12.5)));
        assert!(!Comparison::Equal.holds(Float(12.5), Integer(12)));
        assert!(!Comparison::GreaterOrEqual.holds(Float(f64::NAN), Integer(0)));
    }

    #[test]
    fn a_fraction_divides_a_float_but_not_on_the_kernel() {
        let divide = |left, right| Arithmetic::Divide.apply(left, right);
        assert_eq!(divide(Float(40.0), Float(0.5)), Ok(Float(80.0)));
        assert_eq!(divide(Integer(40), Float(0.5)), Err(Error::ZeroDivision));
        assert_eq!(divide(Float(40.0), Float(-0.0)), Err(Error::ZeroDivision));
        assert_eq!(divide(Integer(i64::MIN), Integer(-1)), Ok(Integer(i64::MIN)));
        let divisors = [Float(-0.5), Integer(0), Float(1.0), Integer(-1)];
        assert_eq!(divisors.map(Number::kernel_is_zero_divisor), [true, true, false, false]);
    }
}
