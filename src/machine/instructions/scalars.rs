//! Arithmetic, comparisons, and the instructions on registers and pointers.

use std::mem;

use crate::machine::code::{Operand, Operands};
use crate::machine::fault::{self, Result};
use crate::machine::heap::scalar_name;
use crate::machine::interpreter::Cpu;
use crate::machine::object::{Bytes, Variant};
use crate::machine::value::{Kind, Pointer, Scalar};
use crate::semantics::{self, Arithmetic, Comparison, Number};

impl Cpu<'_, '_> {
    /// `iinc` and `idec`, which change a value in place, so that pointers to it stay live.
    #[inline(always)]
    pub(super) fn count(&mut self, counter: &Operand, step: i64) -> Result<()> {
        let (place, contents) = self.reach(counter)?;
        let heap = &mut self.machine.heap;
        let (value, holder) = heap.unwrap(contents);
        let old: i64 =
            value.get().ok_or_else(|| heap.wrong_type(scalar_name(Kind::Integer), value))?;
        let new = old.wrapping_add(step).into();
        match holder.and_then(|holder| heap.held(holder)) {
            Some(held) => *held = new,
            None => heap[place] = new,
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn calculate(
        &mut self,
        [target, left, right, _]: &Operands,
        operation: Arithmetic,
    ) -> Result<()> {
        let (target, left, right) = (self.place(target)?, self.number(left)?, self.number(right)?);
        self.machine.heap.set(target, operation.apply(left, right)?.into());
        Ok(())
    }

    #[inline(always)]
    pub(super) fn compare(
        &mut self,
        [target, left, right, _]: &Operands,
        comparison: Comparison,
    ) -> Result<()> {
        let (target, left, right) = (self.place(target)?, self.number(left)?, self.number(right)?);
        self.machine.heap.set(target, comparison.holds(left, right).into());
        Ok(())
    }

    #[inline(always)]
    fn number(&mut self, operand: &Operand) -> Result<Number> {
        let value = self.read(operand)?;
        value.number().ok_or_else(|| self.machine.heap.wrong_type("Number", value))
    }

    /// `stoi` and `stof`
    pub(super) fn parse<T: Scalar>(
        &mut self,
        target: &Operand,
        source: &Operand,
        parse: fn(&[u8]) -> semantics::Result<T>,
    ) -> Result<()> {
        self.assign(target, |cpu| {
            let string: &[u8] = cpu.object::<Bytes>(source)?;
            parse(string).map_err(|error| {
                fault::tagged(error.tag(), [format!("{error}: ").as_bytes(), string].concat())
            })
        })
    }

    #[inline(always)]
    pub(super) fn equal_scalars<T>(&mut self, [target, left, right, _]: &Operands) -> Result<()>
    where
        T: Scalar + PartialEq,
    {
        self.assign(target, |cpu| Ok(cpu.scalar::<T>(left)? == cpu.scalar(right)?))
    }

    pub(super) fn equal_objects<T>(&mut self, [target, left, right, _]: &Operands) -> Result<()>
    where
        T: Variant + PartialEq,
    {
        self.assign(target, |cpu| cpu.both::<T>(left, right).map(|(left, right)| left == right))
    }

    #[inline(always)]
    pub(super) fn move_value(&mut self, target: &Operand, source: &Operand) -> Result<()> {
        let (target, contents) = (self.place_or_void(target)?, self.take(source)?);
        self.deliver(target, contents)
    }

    #[inline(always)]
    pub(super) fn copy_value(&mut self, target: &Operand, source: &Operand) -> Result<()> {
        let (target, copy) = (self.place(target)?, self.copy_of(source)?);
        self.machine.heap.set(target, copy);
        Ok(())
    }

    pub(super) fn swap(&mut self, left: &Operand, right: &Operand) -> Result<()> {
        let (left, right) = (self.place(left)?, self.place(right)?);
        let heap = &mut self.machine.heap;
        let contents = heap[left].take();
        let contents = mem::replace(&mut heap[right], contents);
        // If both operands name one register, it has its value back already.
        if heap[left].is_empty() {
            heap[left] = contents;
        }
        Ok(())
    }

    pub(super) fn delete(&mut self, value: &Operand) -> Result<()> {
        let contents = self.take(value)?;
        if contents.is_empty() {
            return Err(fault::plain("delete of null register"));
        }
        self.machine.heap.free(contents);
        Ok(())
    }

    pub(super) fn is_null(&mut self, target: &Operand, source: &Operand) -> Result<()> {
        self.assign(target, |cpu| cpu.place(source).map(|it| cpu.machine.heap[it].is_empty()))
    }

    pub(super) fn point_at(&mut self, target: &Operand, source: &Operand) -> Result<()> {
        self.assign(target, |cpu| {
            let (place, contents) = cpu.reach(source)?;
            let (pointer, pinned) =
                cpu.machine.heap.pointer_to(contents).ok_or_else(fault::malformed)?;
            if let Some(pinned) = pinned {
                cpu.machine.heap[place] = pinned;
            }
            Ok(pointer)
        })
    }

    pub(super) fn is_live(&mut self, target: &Operand, pointer: &Operand) -> Result<()> {
        self.assign(target, |cpu| {
            if cpu.read(pointer)?.kind() == Kind::SentPointer {
                return Ok(false);
            }
            let pointer: Pointer = cpu.scalar(pointer)?;
            Ok(cpu.machine.heap.target(pointer).is_some())
        })
    }
}
