//! The instructions on bit strings.

use num_bigint::BigUint;

use crate::ir;
use crate::isa::Op;
use crate::machine::bits::{Bits, Direction, Operation, Overflow};
use crate::machine::code::{Operand, Operands};
use crate::machine::fault::Result;
use crate::machine::interpreter::Cpu;
use crate::machine::object::Object;

impl Cpu<'_, '_> {
    fn assign_bits(
        &mut self,
        target: &Operand,
        bits: impl FnOnce(&mut Self) -> Result<Bits>,
    ) -> Result<()> {
        self.assign_object(target, |cpu| Ok(Object::Bits(Box::new(bits(cpu)?))))
    }

    pub(super) fn make_bits(&mut self, target: &Operand, source: &Operand) -> Result<()> {
        match source.form.symbol() {
            Some(digits) => self.assign_bits(target, |cpu| cpu.literal(Op::Bits, digits)),
            None => self.assign_bits(target, |cpu| Bits::zeros(cpu.unsigned(source)?)),
        }
    }

    pub(super) fn bits_of_integer(&mut self, target: &Operand, source: &Operand) -> Result<()> {
        self.assign_bits(target, |cpu| cpu.unsigned(source).map(Bits::of_integer))
    }

    pub(super) fn integer_of_bits(&mut self, target: &Operand, source: &Operand) -> Result<()> {
        self.assign(target, |cpu| Ok(cpu.object::<Bits>(source)?.low_word() as i64))
    }

    pub(super) fn invert(&mut self, target: &Operand, source: &Operand) -> Result<()> {
        self.assign_bits(target, |cpu| cpu.object(source).map(Bits::inverted))
    }

    pub(super) fn bitwise(
        &mut self,
        [target, left, right, _]: &Operands,
        combine: fn(&BigUint, &BigUint) -> BigUint,
    ) -> Result<()> {
        self.assign_bits(target, |cpu| {
            cpu.both::<Bits>(left, right).map(|(left, right)| left.bitwise(right, combine))
        })
    }

    pub(super) fn get_bit(&mut self, [target, bits, index, _]: &Operands) -> Result<()> {
        self.assign(target, |cpu| {
            let (bits, index) = (cpu.expect::<Bits>(bits)?, cpu.scalar(index)?);
            cpu.machine.heap.view::<Bits>(bits)?.bit(index)
        })
    }

    pub(super) fn set_bit(&mut self, [bits, index, value, _]: &Operands) -> Result<()> {
        let (bits, index) = (self.expect::<Bits>(bits)?, self.scalar(index)?);
        let value = match value.form {
            ir::Operand::Boolean(value) => value,
            _ => self.scalar(value)?,
        };
        self.machine.heap.view_mut::<Bits>(bits)?.set_bit(index, value)
    }

    pub(super) fn shift(
        &mut self,
        [target, bits, distance, _]: &Operands,
        direction: Direction,
        keep_sign: bool,
    ) -> Result<()> {
        let target = self.place_or_void(target)?;
        let (bits, distance) = (self.expect::<Bits>(bits)?, self.unsigned(distance)?);
        let bits = self.machine.heap.view_mut::<Bits>(bits)?;
        let out = target.map(|_| bits.shifted_out(direction, distance)).transpose()?;
        bits.shift(direction, distance, keep_sign);
        if let Some((target, out)) = target.zip(out) {
            let out = self.machine.heap.alloc(Object::Bits(Box::new(out)));
            self.machine.heap.set(target, out);
        }
        Ok(())
    }

    pub(super) fn rotate(
        &mut self,
        bits: &Operand,
        distance: &Operand,
        direction: Direction,
    ) -> Result<()> {
        let (bits, distance) = (self.expect::<Bits>(bits)?, self.scalar(distance)?);
        self.machine.heap.view_mut::<Bits>(bits)?.rotate(direction, distance)
    }

    /// An increment or a decrement, in place.
    pub(super) fn count_bits(
        &mut self,
        counter: &Operand,
        operation: Operation,
        overflow: Overflow,
    ) -> Result<()> {
        let counter = self.object_mut::<Bits>(counter)?;
        *counter = counter.calculate(operation, overflow, &Bits::default())?;
        Ok(())
    }

    pub(super) fn calculate_bits(
        &mut self,
        [target, left, right, _]: &Operands,
        operation: Operation,
        overflow: Overflow,
    ) -> Result<()> {
        self.assign_bits(target, |cpu| {
            let (left, right) = cpu.both::<Bits>(left, right)?;
            left.calculate(operation, overflow, right)
        })
    }
}
