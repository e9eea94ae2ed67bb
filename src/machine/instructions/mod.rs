//! What each instruction does.

mod bit_strings;
mod calls;
mod containers;
mod exceptions;
mod operands;
mod outside;
mod texts;

use super::fault::{self, Result};
use super::interpreter::{Cpu, End, Event, Step, Trap, Wait};
use super::numbers::{self, Pair};
use super::value::{Atom, Bytes, Pid, Pointer, Struct, Text, Value, Variant};
use crate::ir::Operand;
use crate::ir::Operand::{Count, Literal, Name, Target, Timeout};
use crate::isa::{Op, Support};

impl Cpu<'_, '_> {
    /// Runs an instruction. Those that loops and calls are made of are here, where they are
    /// inlined.
    #[inline(always)]
    pub(super) fn execute(&mut self, op: Op, operands: &[Operand]) -> Step {
        match (op, operands) {
            (Op::Izero, &[target]) => self.assign(target, |_| Ok(Value::Integer(0)))?,
            (Op::Integer, &[target, Operand::Integer(value)]) => {
                self.assign(target, |_| Ok(Value::Integer(value.into())))?;
            }
            (Op::Iinc | Op::Idec, &[counter]) => {
                let counter = self.get_mut::<i64>(counter)?;
                *counter = counter.wrapping_add(if op == Op::Iinc { 1 } else { -1 });
            }
            (
                Op::Add
                | Op::Sub
                | Op::Mul
                | Op::Div
                | Op::Lt
                | Op::Lte
                | Op::Gt
                | Op::Gte
                | Op::Eq,
                &[target, left, right],
            ) => self.assign(target, |cpu| cpu.numbers(left, right)?.apply(op))?,
            (Op::Move, &[target, source]) => {
                let target = self.place_or_void(target)?;
                let contents = self.take(source)?;
                self.deliver(target, contents)?;
            }
            (Op::Copy, &[target, source]) => {
                let (target, source) = (self.place(target)?, self.read(source)?);
                let copy = self.machine.heap.copy(source)?;
                self.deliver(Some(target), Some(copy))?;
            }
            (Op::Jump, &[Target(destination)]) => self.jump(destination)?,
            (Op::If, &[condition, Target(then), Target(otherwise)]) => {
                let destination = if self.truth(condition)? { then } else { otherwise };
                self.jump(destination)?;
            }
            (Op::Frame, &[Count(size)]) => self.open_frame(size)?,
            (Op::AllocateRegisters, &[Operand::Register(size)]) => self.allocate(size.index),
            (Op::Call, &[target, callee]) => self.call(target, callee)?,
            (Op::Return, _) => self.return_from_call()?,
            _ => self.execute_rest(op, operands)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn execute_rest(&mut self, op: Op, operands: &[Operand]) -> Step {
        match (op, operands) {
            (Op::Nop, _) => {}
            (Op::Swap, &[left, right]) => {
                let (left, right) = (self.place(left)?, self.place(right)?);
                let heap = &mut self.machine.heap;
                let contents = heap[left].take();
                let contents = std::mem::replace(&mut heap[right], contents);
                heap[left] = heap[left].take().or(contents);
            }
            (Op::Delete, &[value]) => {
                let value =
                    self.take(value)?.ok_or_else(|| fault::plain("delete of null register"))?;
                self.machine.heap.free(Some(value));
            }

            (Op::Vector, &[target, first, Count(count)]) => self.pack(target, first, count)?,
            (Op::Vinsert, &[vector, value, index]) => self.insert(vector, value, Some(index))?,
            (Op::Vpush, &[vector, value]) => self.insert(vector, value, None)?,
            (Op::Vpop, &[target, vector, index]) => self.pop(target, vector, index)?,
            (Op::Structinsert, &[fields, key, value]) => self.set_field(fields, key, value)?,
            (Op::Structremove, &[target, fields, key]) => self.remove_field(target, fields, key)?,
            (Op::Structat, &[target, fields, key]) => self.point_at_field(target, fields, key)?,

            (Op::Capture | Op::Capturecopy | Op::Capturemove, &[closure, Count(slot), source]) => {
                self.capture(op, closure, slot, source)?;
            }
            (Op::Tailcall, &[callee]) => self.tail_call(callee)?,
            (Op::Defer, &[callee]) => self.defer(callee)?,

            (Op::Try, _) => self.open_try()?,
            (Op::Catch, &[Literal(tag), Name(handler)]) => self.add_handler(tag, handler)?,
            (Op::Enter, &[Name(block)]) => self.enter(block)?,
            (Op::Leave, _) => self.leave()?,
            (Op::Throw, &[value]) => return Err(self.throw(value)?),
            (Op::Draw, &[target]) => self.draw(target)?,
            (Op::ExceptionValue, &[target, exception]) => self.unwrap(target, exception)?,

            (Op::Process, &[target, callee]) => {
                return Err(Trap::Event(self.spawn(target, callee)?));
            }
            (Op::Send, &[process, message]) => {
                return Err(Trap::Event(self.send(process, message)?));
            }
            (Op::Receive, &[target, Timeout(timeout)]) => {
                self.wait(target, timeout, |_| Ok(Wait::Message))?;
            }
            (Op::Join, &[target, process, Timeout(timeout)]) => {
                self.wait(target, timeout, |cpu| cpu.get(process).copied().map(Wait::End))?;
            }
            (Op::Watchdog, &[Name(function)]) => self.set_watchdog(function)?,
            (Op::Halt, _) => return Err(Trap::Event(Event::Ended(End::Returned(None)))),

            (Op::Print, &[value]) => self.print(value, "\n")?,
            (Op::Echo, &[value]) => self.print(value, "")?,
            (Op::IoRead, &[target, port, limit]) => self.request_read(target, port, limit)?,
            (Op::IoWrite, &[target, port, data]) => self.request_write(target, port, data)?,
            (Op::IoWait, &[target, request, Timeout(timeout)]) => {
                self.wait(target, timeout, |cpu| cpu.get(request).cloned().map(Wait::Request))?;
            }
            (Op::IoCancel, &[request]) => self.cancel(request)?,
            (Op::Import, &[Name(module)]) => self.import(module)?,

            _ if self.change_bits(op, operands)? => {}
            (_, &[target, ref sources @ ..]) if op.row().support == Support::Implemented => {
                self.assign(target, |cpu| cpu.evaluate(op, sources))?;
            }
            _ => {
                let opcode = op as u8;
                let message = format!("unrecognised instruction (byte value {opcode}): {op}");
                return Err(fault::plain(message).into());
            }
        }
        Ok(())
    }

    /// The result of an instruction that stores a new value.
    fn evaluate(&mut self, op: Op, sources: &[Operand]) -> Result<Value> {
        Ok(match (op, sources) {
            (Op::Float, &[Operand::Float(value)]) => Value::Float(value.get()),
            (Op::String | Op::Text | Op::Atom | Op::Bits, &[Literal(text)]) => {
                self.literal(op, text)?
            }
            (Op::Itof, &[source]) => Value::Float(self.integer(source)? as f64),
            (Op::Ftoi, &[source]) => Value::Integer(*self.get::<f64>(source)? as i64),
            (Op::Stoi, &[source]) => Value::Integer(numbers::stoi(self.get::<Bytes>(source)?)?),
            (Op::Stof, &[source]) => Value::Float(numbers::stof(self.get::<Bytes>(source)?)?),

            (Op::Not, &[source]) => Value::Boolean(!self.truth(source)?),
            (Op::And, &[left, right]) => Value::Boolean(self.truth(left)? & self.truth(right)?),
            (Op::Or, &[left, right]) => Value::Boolean(self.truth(left)? | self.truth(right)?),
            (Op::Streq, &[left, right]) => self.equal::<Bytes>(left, right)?,
            (Op::Texteq, &[left, right]) => self.equal::<Text>(left, right)?,
            (Op::Atomeq, &[left, right]) => self.equal::<Atom>(left, right)?,
            (Op::Pideq, &[left, right]) => self.equal::<Pid>(left, right)?,

            (Op::Isnull, &[source]) => {
                let place = self.place(source)?;
                Value::Boolean(self.machine.heap[place].is_none())
            }
            (Op::Ptr, &[source]) => {
                let id = self.read(source)?;
                self.pointer_to(Some(id))
            }
            (Op::Ptrlive, &[pointer]) => {
                let pointer = *self.get::<Pointer>(pointer)?;
                Value::Boolean(self.machine.heap.target(pointer).is_some())
            }

            (Op::Text, &[value]) => self.text_of(value)?,
            (Op::Textat, &[text, index]) => self.character(text, index)?,
            (Op::Textsub, &[text, start, end]) => self.subtext(text, start, end)?,
            (Op::Textlength, &[text]) => self.text_length(text)?,
            (Op::Textcommonprefix | Op::Textcommonsuffix, &[left, right]) => {
                self.common_length(op, left, right)?
            }
            (Op::Textconcat, &[left, right]) => self.concatenate(left, right)?,

            (Op::Vat, &[vector, index]) => self.point_at_element(vector, index)?,
            (Op::Vlen, &[vector]) => self.vector_length(vector)?,
            (Op::Struct, _) => Value::Struct(Struct::new()),
            (Op::Structkeys, &[fields]) => self.keys(fields)?,

            (Op::Function, &[Name(function)]) => Value::Function(function),
            (Op::Closure, &[Name(function)]) => self.new_closure(function),
            (Op::SelfPid, _) => Value::Pid(self.process.identity.pid),
            (Op::Exception, &[tag, value]) => self.new_exception(tag, value)?,
            (Op::ExceptionTag, &[exception]) => self.tag_of(exception)?,
            // Only native modules make ports.
            (Op::IoClose, &[port]) => {
                let port = self.read(port)?;
                return Err(fault::wrong_type("IO_port", &self.machine.heap[port]));
            }
            _ => self.evaluate_bits(op, sources)?,
        })
    }

    #[inline(always)]
    fn numbers(&mut self, left: Operand, right: Operand) -> Result<Pair> {
        let left = self.read(left)?;
        let right = self.read(right);
        let heap = &self.machine.heap;
        match right {
            Ok(right) => Pair::of(&heap[left], &heap[right]),
            // What is wrong with the left operand comes first.
            Err(fault) => Pair::of(&heap[left], &heap[left]).and(Err(fault)),
        }
    }

    fn equal<T>(&mut self, left: Operand, right: Operand) -> Result<Value>
    where
        T: Variant + PartialEq,
    {
        self.both::<T>(left, right).map(|(left, right)| Value::Boolean(left == right))
    }

    #[inline]
    fn jump(&mut self, destination: u32) -> Result<()> {
        let next = &mut self.process.stack.frame.next.index;
        if destination.wrapping_add(1) == *next {
            return Err(fault::plain("aborting: JUMP instruction pointing to itself"));
        }
        *next = destination;
        Ok(())
    }
}
