//! Literals, and the instructions on texts.

use crate::ir::Operand;
use crate::ir::escape::{self, Escapes};
use crate::isa::{Op, Tag};
use crate::machine::bits::Bits;
use crate::machine::fault::{self, Result};
use crate::machine::interpreter::Cpu;
use crate::machine::show::{Style, show};
use crate::machine::value::{Text, Value};
use crate::symbol::Symbol;

pub(super) fn text(bytes: &[u8]) -> Result<Value> {
    let text = str::from_utf8(bytes).map_err(|_| fault::plain("a text must be valid UTF-8"))?;
    Ok(Value::Text(text.chars().collect()))
}

/// A negative index counts from the end, and wraps round to a huge one if it passes the start.
fn position(index: i64, text: &Text) -> u64 {
    if index < 0 { (text.len() as u64).wrapping_add_signed(index) } else { index as u64 }
}

impl Cpu<'_, '_> {
    pub(super) fn literal(&mut self, op: Op, symbol: Symbol) -> Result<Value> {
        if let Some(value) = self.machine.literals.get(&(op, symbol)).and_then(Value::clone_leaf) {
            return Ok(value);
        }
        let written = &self.machine.program.module.symbols[symbol];
        let value = match op {
            Op::String => Value::String(escape::decode(written, Escapes::Numeric).into()),
            Op::Text => text(&escape::decode(written, Escapes::Numeric))?,
            Op::Bits => Value::Bits(Box::new(Bits::parse(written))),
            _ => Value::Atom(
                String::from_utf8_lossy(&escape::decode(written, Escapes::Simple)).into(),
            ),
        };
        self.machine.literals.extend(value.clone_leaf().map(|copy| ((op, symbol), copy)));
        Ok(value)
    }

    /// Leaves a value, as `print` shows it, in the machine's buffer.
    pub(super) fn render(&mut self, operand: Operand) -> Result<()> {
        let id = self.read(operand)?;
        let machine = &mut *self.machine;
        machine.printed.clear();
        show(
            &machine.heap,
            &machine.program.module.symbols,
            id,
            Style::Printed,
            &mut machine.printed,
        )
    }

    pub(super) fn text_of(&mut self, value: Operand) -> Result<Value> {
        self.render(value)?;
        text(&self.machine.printed)
    }

    pub(super) fn text_length(&mut self, text: Operand) -> Result<Value> {
        Ok(Value::Integer(self.get::<Text>(text)?.len() as i64))
    }

    pub(super) fn character(&mut self, text: Operand, index: Operand) -> Result<Value> {
        let text = self.get::<Text>(text)?.clone();
        let (index, length) = (position(self.integer(index)?, &text), text.len());
        if index >= length as u64 {
            let message =
                format!("index {index} is out of range for string of {length} characters");
            return Err(fault::tagged(Tag::OutOfRange, message));
        }
        Ok(Value::Text([text[index as usize]].into()))
    }

    pub(super) fn subtext(&mut self, text: Operand, start: Operand, end: Operand) -> Result<Value> {
        let text = self.get::<Text>(text)?.clone();
        let (start, end) = (self.integer(start)?, self.integer(end)?);
        let end = position(end, &text).min(text.len() as u64);
        Ok(Value::Text(text[position(start, &text).min(end) as usize..end as usize].into()))
    }

    pub(super) fn common_length(&mut self, op: Op, left: Operand, right: Operand) -> Result<Value> {
        let (left, right) = self.both::<Text>(left, right)?;
        let same = |(left, right): &(&char, &char)| left == right;
        let length = match op {
            Op::Textcommonprefix => left.iter().zip(right.iter()).take_while(same).count(),
            // The first character of a text never counts, and programs rely on the kernel's count.
            _ => left.iter().skip(1).rev().zip(right.iter().skip(1).rev()).take_while(same).count(),
        };
        Ok(Value::Integer(length as i64))
    }

    pub(super) fn concatenate(&mut self, left: Operand, right: Operand) -> Result<Value> {
        let (left, right) = self.both::<Text>(left, right)?;
        Ok(Value::Text(left.iter().chain(right.iter()).copied().collect()))
    }
}
