//! Literals, and the instructions on texts.

use crate::ir::escape::{self, Escapes};
use crate::isa::Op;
use crate::machine::bits::Bits;
use crate::machine::code::{Operand, Operands};
use crate::machine::fault::{self, Result};
use crate::machine::interpreter::Cpu;
use crate::machine::meter::Meter;
use crate::machine::object::{Bytes, Object, Variant};
use crate::machine::show;
use crate::machine::text::Text;
use crate::machine::value::Value;
use crate::semantics::index;
use crate::symbol::Symbol;

#[inline(always)]
pub(super) fn text(bytes: &[u8], meter: &Meter) -> Result<Text> {
    Text::new(bytes, meter).ok_or_else(|| fault::plain("a text must be valid UTF-8"))
}

impl Cpu<'_, '_> {
    /// The value of a `string`, `text` or `bits` literal, which is decoded only once.
    #[inline(always)]
    pub(super) fn literal<T: Variant + Clone>(&mut self, op: Op, symbol: Symbol) -> Result<T> {
        loop {
            if let Some(literal) = self.machine.literals.get(&(op, symbol)) {
                return T::of(literal).cloned().ok_or_else(fault::malformed);
            }
            self.decode_literal(op, symbol)?;
        }
    }

    #[cold]
    fn decode_literal(&mut self, op: Op, symbol: Symbol) -> Result<()> {
        let machine = &mut *self.machine;
        let (written, meter) = (&machine.program.module.symbols[symbol], &machine.heap.meter);
        let decoded = || escape::decode(written, Escapes::Numeric);
        let object = match op {
            Op::String => Object::String(Bytes::new(decoded(), meter)),
            Op::Text => Object::Text(text(&decoded(), meter)?),
            _ => Object::Bits(Box::new(Bits::parse(written))),
        };
        machine.literals.insert((op, symbol), object);
        Ok(())
    }

    pub(super) fn make_string(&mut self, target: &Operand, literal: Symbol) -> Result<()> {
        self.assign_object(target, |cpu| cpu.literal(Op::String, literal).map(Object::String))
    }

    #[inline(always)]
    fn assign_text(
        &mut self,
        target: &Operand,
        text: impl FnOnce(&mut Self) -> Result<Text>,
    ) -> Result<()> {
        let (place, text) = (self.place(target)?, text(self)?);
        self.machine.heap.set_text(place, text);
        Ok(())
    }

    /// Leaves a value, as `print` shows it, in the machine's buffer.
    pub(in crate::machine) fn render(&mut self, value: Value) -> Result<()> {
        let machine = &mut *self.machine;
        machine.printed.clear();
        show::print(&machine.heap, &machine.program.module.symbols, value, &mut machine.printed)
    }

    pub(super) fn make_text(&mut self, target: &Operand, source: &Operand) -> Result<()> {
        self.assign_text(target, |cpu| {
            if let Some(symbol) = source.form.symbol() {
                return cpu.literal(Op::Text, symbol);
            }
            let value = cpu.read(source)?;
            if let Some(text) = value.cell().and_then(|id| Text::of(&cpu.machine.heap[id])) {
                return Ok(text.clone());
            }
            if let Some(integer) = value.get::<i64>() {
                return text(
                    itoa::Buffer::new().format(integer).as_bytes(),
                    &cpu.machine.heap.meter,
                );
            }
            cpu.render(value)?;
            text(&cpu.machine.printed, &cpu.machine.heap.meter)
        })
    }

    pub(super) fn character(&mut self, [target, text, index, _]: &Operands) -> Result<()> {
        self.assign_text(target, |cpu| {
            let (text, index) = (cpu.expect::<Text>(text)?, cpu.scalar(index)?);
            let (text, meter) = (cpu.machine.heap.view::<Text>(text)?, &cpu.machine.heap.meter);
            let position = index::character(index, text.len())?;
            Ok(text.slice(position..position + 1, meter))
        })
    }

    pub(super) fn subtext(&mut self, [target, text, start, end]: &Operands) -> Result<()> {
        self.assign_text(target, |cpu| {
            let (text, start, end) =
                (cpu.expect::<Text>(text)?, cpu.scalar(start)?, cpu.scalar(end)?);
            let (text, meter) = (cpu.machine.heap.view::<Text>(text)?, &cpu.machine.heap.meter);
            Ok(text.slice(index::subtext(start, end, text.len()), meter))
        })
    }

    pub(super) fn common_length(
        &mut self,
        [target, left, right, _]: &Operands,
        count: fn(&Text, &Text) -> usize,
    ) -> Result<()> {
        self.assign(target, |cpu| cpu.both(left, right).map(|(a, b)| count(a, b) as i64))
    }

    pub(super) fn concatenate(&mut self, [target, left, right, _]: &Operands) -> Result<()> {
        self.assign_text(target, |cpu| {
            let (left, right) = (cpu.expect::<Text>(left)?, cpu.read(right)?);
            let heap = &cpu.machine.heap;
            Ok(heap.view::<Text>(left)?.concatenate(heap.view(right)?, &heap.meter))
        })
    }
}
