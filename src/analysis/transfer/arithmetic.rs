//! The instructions that compute with numbers.

use super::operands::Value;
use super::ordinary::without_value;
use super::{Cause, Flow, Transfer};
use crate::analysis::domain::{Doubt, Orderings};
use crate::analysis::fault::Problem;
use crate::isa::Tag;
use crate::semantics::{Arithmetic, Number};
use crate::types::{Interval, Type};

pub(super) fn number(ty: Type<'_>) -> Option<Number> {
    match ty {
        Type::Integer(value) => Some(Number::Integer(value)),
        Type::Float(bits) => Some(Number::Float(f64::from_bits(bits))),
        _ => None,
    }
}

pub(super) fn float<'t>(value: f64) -> Type<'t> {
    Type::Float(value.to_bits())
}

impl<'t> Transfer<'_, 't> {
    /// `iinc` and `idec`
    pub(super) fn increment(&mut self, amount: i64) -> Flow<()> {
        let mut value = self.read(0)?;
        let changed = self.state.plus(value.raw, amount);
        self.state.write(self.types, &mut value.location, changed);
        Ok(())
    }

    /// `add`, `sub`, `mul` and `div`
    pub(super) fn calculate(&mut self, arithmetic: Arithmetic) -> Flow<()> {
        let (left, right) = (self.read(1)?, self.read(2)?);
        let (a, b) = (number(left.ty), number(right.ty));
        let result = match (a, b) {
            (_, Some(b)) if arithmetic == Arithmetic::Divide && b.kernel_is_zero_divisor() => {
                self.fault(Some(2), Problem::ZeroDivisor { is_fraction: b.to_float() != 0.0 })?;
                None
            }
            (Some(a), Some(b)) => match arithmetic.apply(a, b) {
                Ok(Number::Integer(value)) => Some(Type::Integer(value)),
                Ok(Number::Float(value)) => Some(float(value)),
                Err(error) => self.fault(Some(2), Problem::Value(error)).map(|()| None)?,
            },
            _ => self.estimate(arithmetic, left, right),
        };
        self.write(result.unwrap_or_else(|| without_value(left.ty)))
    }

    /// What can be said of a result, beyond its kind, where the operands are not both known.
    fn estimate(
        &mut self,
        arithmetic: Arithmetic,
        left: Value<'t>,
        right: Value<'t>,
    ) -> Option<Type<'t>> {
        use Arithmetic::{Add, Divide, Multiply, Subtract};
        let (a, b) = (number(left.ty), number(right.ty));
        match right.ty.interval() {
            _ if arithmetic != Divide || b.is_some() => {}
            Some(divisor) if divisor.contains(0) => self.rule_out_zero(right.raw),
            Some(_) => {}
            None => self.may_throw_for([left.raw, right.raw]),
        }
        Some(match (arithmetic, left.ty.interval().zip(right.ty.interval())?, a, b) {
            (Add, _, _, Some(b)) => self.state.plus(left.raw, b.to_integer()),
            (Add, _, Some(a), _) => self.state.plus(right.raw, a.to_integer()),
            (Subtract, _, _, Some(b)) => self.state.plus(left.raw, b.to_integer().wrapping_neg()),
            (Add, (a, b), ..) => a.plus(b).into(),
            (Subtract, (a, b), ..) => a.plus(b.negated()).into(),
            (Divide, (a, b), ..) if a.low >= 0 && b.low >= 0 => Interval::new(0, a.high).into(),
            (Multiply | Divide, ..) => return None,
        })
    }

    /// Forks for a divisor's being zero, and goes on with its being anything else.
    fn rule_out_zero(&mut self, divisor: Type<'t>) {
        self.on_fork(|this| {
            let is_free =
                this.state.assume(this.types, divisor, Type::Integer(0), Orderings::EQUAL);
            this.take_step(is_free, Doubt::Exception);
            this.raise_kernel(Tag::ZeroDivision, Cause::Possible)
        });
        self.state.assume(self.types, divisor, Type::Integer(0), !Orderings::EQUAL);
    }
}
