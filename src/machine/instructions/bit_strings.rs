//! The instructions on bit strings.

use crate::ir::Operand;
use crate::isa::Op;
use crate::machine::bits::{Bits, Direction, Operation, Overflow};
use crate::machine::fault::{self, Result};
use crate::machine::interpreter::Cpu;
use crate::machine::value::Value;

fn arithmetic(op: Op) -> Option<(Operation, Overflow)> {
    use Operation::{Addition, Decrement, Division, Increment, Multiplication, Subtraction};
    use Overflow::{Saturate, Throw, Wrap};
    Some(match op {
        Op::Wrapincrement => (Increment, Wrap),
        Op::Wrapdecrement => (Decrement, Wrap),
        Op::Wrapadd => (Addition, Wrap),
        Op::Wrapsub => (Subtraction, Wrap),
        Op::Wrapmul => (Multiplication, Wrap),
        Op::Wrapdiv => (Division, Wrap),
        Op::Checkedsincrement => (Increment, Throw),
        Op::Checkedsdecrement => (Decrement, Throw),
        Op::Checkedsadd => (Addition, Throw),
        Op::Checkedssub => (Subtraction, Throw),
        Op::Checkedsmul => (Multiplication, Throw),
        Op::Checkedsdiv => (Division, Throw),
        Op::Saturatingsincrement => (Increment, Saturate),
        Op::Saturatingsdecrement => (Decrement, Saturate),
        Op::Saturatingsadd => (Addition, Saturate),
        Op::Saturatingssub => (Subtraction, Saturate),
        Op::Saturatingsmul => (Multiplication, Saturate),
        Op::Saturatingsdiv => (Division, Saturate),
        _ => return None,
    })
}

fn direction(op: Op) -> Direction {
    if matches!(op, Op::Shl | Op::Ashl | Op::Rol) { Direction::Left } else { Direction::Right }
}

impl Cpu<'_, '_> {
    /// Runs an instruction if it is one that changes a bit string in place.
    pub(super) fn change_bits(&mut self, op: Op, operands: &[Operand]) -> Result<bool> {
        match (op, operands, arithmetic(op)) {
            (Op::Bitset, &[bits, index, value], _) => {
                let bits = self.expect::<Bits>(bits)?;
                self.expect::<i64>(index)?;
                let value =
                    if let Operand::Boolean(value) = value { value } else { *self.get(value)? };
                let index = self.unsigned(index)?;
                self.view_mut::<Bits>(bits)?.set_bit(index, value)?;
            }
            (Op::Shl | Op::Shr | Op::Ashl | Op::Ashr, &[target, bits, distance], _) => {
                let target = self.place_or_void(target)?;
                let (bits, distance) = (self.expect::<Bits>(bits)?, self.unsigned(distance)?);
                let bits = self.view_mut::<Bits>(bits)?;
                let out = target.map(|_| bits.shifted_out(direction(op), distance)).transpose()?;
                bits.shift(direction(op), distance, matches!(op, Op::Ashl | Op::Ashr));
                if let Some((target, out)) = target.zip(out) {
                    self.machine.heap.set(target, Value::Bits(Box::new(out)));
                }
            }
            (Op::Rol | Op::Ror, &[bits, distance], _) => {
                let (bits, distance) = (self.expect::<Bits>(bits)?, self.unsigned(distance)?);
                self.view_mut::<Bits>(bits)?.rotate(direction(op), distance)?;
            }
            (_, &[counter], Some((operation, overflow))) => {
                let counter = self.get_mut::<Bits>(counter)?;
                *counter = counter.calculate(operation, overflow, &Bits::default())?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The result of an instruction that makes or reads a bit string.
    pub(super) fn evaluate_bits(&mut self, op: Op, sources: &[Operand]) -> Result<Value> {
        let bits = match (op, sources) {
            (Op::IntegerOfBits, &[bits]) => {
                return Ok(Value::Integer(self.get::<Bits>(bits)?.low_word() as i64));
            }
            (Op::Bitat, &[bits, index]) => {
                let (bits, index) = (self.expect::<Bits>(bits)?, self.unsigned(index)?);
                return self.view::<Bits>(bits)?.bit(index).map(Value::Boolean);
            }
            (Op::BitsOfInteger, &[source]) => Bits::of_integer(self.unsigned(source)?),
            (Op::Bits, &[width]) => Bits::zeros(self.unsigned(width)?)?,
            (Op::Bitnot, &[source]) => self.get::<Bits>(source)?.inverted(),
            (_, &[left, right]) => {
                let (left, right) = self.both::<Bits>(left, right)?;
                match (op, arithmetic(op)) {
                    (Op::Bitand, _) => left.bitwise(right, |left, right| left & right),
                    (Op::Bitor, _) => left.bitwise(right, |left, right| left | right),
                    (Op::Bitxor, _) => left.bitwise(right, |left, right| left ^ right),
                    (_, Some((operation, overflow))) => {
                        left.calculate(operation, overflow, right)?
                    }
                    _ => return Err(fault::malformed()),
                }
            }
            _ => return Err(fault::malformed()),
        };
        Ok(Value::Bits(Box::new(bits)))
    }
}
