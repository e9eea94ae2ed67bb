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
use crate::machine::value::{Slot, Value};
use crate::semantics::index;
use crate::symbol::Symbol;

#[inline]
pub(super) fn text(bytes: &[u8], meter: &Meter) -> Result<Object> {
    let text = Text::new(bytes, meter).map(Object::Text);
    text.ok_or_else(|| fault::plain("a text must be valid UTF-8"))
}

impl Cpu<'_, '_> {
    /// The value of a `string`, `text` or `bits` literal, which is decoded only once.
    #[inline(never)]
    pub(super) fn literal(&mut self, op: Op, symbol: Symbol) -> Result<Slot> {
        let machine = &mut *self.machine;
        if let Some(copy) = machine.literals.get(&(op, symbol)).and_then(Object::clone_leaf) {
            return Ok(machine.heap.alloc(copy));
        }
        let (written, meter) = (&machine.program.module.symbols[symbol], &machine.heap.meter);
        let decoded = || escape::decode(written, Escapes::Numeric);
        let object = match op {
            Op::String => Object::String(Bytes::new(decoded(), meter)),
            Op::Text => text(&decoded(), meter)?,
            _ => Object::Bits(Box::new(Bits::parse(written))),
        };
        machine.literals.extend(object.clone_leaf().map(|copy| ((op, symbol), copy)));
        Ok(machine.heap.alloc(object))
    }

    /// Leaves a value, as `print` shows it, in the machine's buffer.
    pub(in crate::machine) fn render(&mut self, value: Value) -> Result<()> {
        let machine = &mut *self.machine;
        machine.printed.clear();
        show::print(&machine.heap, &machine.program.module.symbols, value, &mut machine.printed)
    }

    pub(super) fn make_text(&mut self, target: &Operand, source: &Operand) -> Result<()> {
        if let Some(symbol) = source.form.symbol() {
            return self.assign(target, |cpu| cpu.literal(Op::Text, symbol));
        }
        self.assign_object(target, |cpu| {
            let value = cpu.read(source)?;
            if let Some(text) = value.cell().and_then(|id| Text::of(&cpu.machine.heap[id])) {
                return Ok(Object::Text(text.clone()));
            }
            cpu.render(value)?;
            text(&cpu.machine.printed, &cpu.machine.heap.meter)
        })
    }

    pub(super) fn character(&mut self, [target, text, index, _]: &Operands) -> Result<()> {
        self.assign_object(target, |cpu| {
            let (text, index) = (cpu.expect::<Text>(text)?, cpu.scalar(index)?);
            let (text, meter) = (cpu.machine.heap.view::<Text>(text)?, &cpu.machine.heap.meter);
            let position = index::character(index, text.len())?;
            Ok(Object::Text(text.slice(position..position + 1, meter)))
        })
    }

    pub(super) fn subtext(&mut self, [target, text, start, end]: &Operands) -> Result<()> {
        self.assign_object(target, |cpu| {
            let (text, start, end) =
                (cpu.expect::<Text>(text)?, cpu.scalar(start)?, cpu.scalar(end)?);
            let (text, meter) = (cpu.machine.heap.view::<Text>(text)?, &cpu.machine.heap.meter);
            Ok(Object::Text(text.slice(index::subtext(start, end, text.len()), meter)))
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
        self.assign_object(target, |cpu| {
            let (left, right) = (cpu.expect::<Text>(left)?, cpu.read(right)?);
            let heap = &cpu.machine.heap;
            Ok(Object::Text(heap.view::<Text>(left)?.concatenate(heap.view(right)?, &heap.meter)))
        })
    }
}
