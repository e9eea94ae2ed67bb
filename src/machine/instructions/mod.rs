//! What each instruction does.
//!
//! The instructions that loops and calls are made of are inlined into [`Cpu::execute`], each with a
//! short path for local registers. The others are ordinary calls.

mod bit_strings;
mod calls;
mod containers;
mod exceptions;
mod operands;
mod outside;
mod scalars;
mod texts;

use super::bits::Direction::{Left, Right};
use super::bits::Operation::{
    Addition, Decrement, Division, Increment, Multiplication, Subtraction,
};
use super::bits::Overflow::{Saturate, Throw, Wrap};
use super::code::{Instruction, Operand};
use super::fault::{self, Fault, Result};
use super::interpreter::{Cpu, End, Event, Step, Trap, Wait};
use super::object::{Bytes, Object, Struct, Vector};
use super::text::Text;
use super::value::{Atom, FunctionName, Pid, Slot};
use crate::isa::Op;
use crate::semantics::{self, Arithmetic, Comparison};

impl Cpu<'_, '_> {
    /// Runs an instruction. The match has no wildcard, so an instruction that is added to the table
    /// needs an arm here before the crate builds.
    #[inline(always)]
    pub(super) fn execute(&mut self, instruction: &Instruction) -> Step {
        let operands @ [first, second, third, _] = &instruction.operands;
        let Some(op) = instruction.op else {
            // The report is to point here, and not at the start of the next body.
            self.process.stack.frame.next -= 1;
            return Err(fault::plain("execution ran off the end of a body").into());
        };
        match op {
            Op::Nop => {}
            Op::Izero => self.assign(first, |_| Ok(0_i64))?,
            Op::Integer => self.assign(first, |_| second.integer())?,
            Op::Float => self.assign(first, |_| second.float())?,
            Op::Iinc => self.count(first, 1)?,
            Op::Idec => self.count(first, -1)?,
            Op::Itof => self.assign(first, |cpu| cpu.scalar(second).map(semantics::itof))?,
            Op::Ftoi => self.assign(first, |cpu| cpu.scalar(second).map(semantics::ftoi))?,
            Op::Stoi => self.parse(first, second, semantics::stoi)?,
            Op::Stof => self.parse(first, second, semantics::stof)?,
            Op::Add => self.calculate(operands, Arithmetic::Add)?,
            Op::Sub => self.calculate(operands, Arithmetic::Subtract)?,
            Op::Mul => self.calculate(operands, Arithmetic::Multiply)?,
            Op::Div => self.calculate(operands, Arithmetic::Divide)?,
            Op::Lt => self.compare(operands, Comparison::Less)?,
            Op::Lte => self.compare(operands, Comparison::LessOrEqual)?,
            Op::Gt => self.compare(operands, Comparison::Greater)?,
            Op::Gte => self.compare(operands, Comparison::GreaterOrEqual)?,
            Op::Eq => self.compare(operands, Comparison::Equal)?,
            Op::Not => self.assign(first, |cpu| Ok(!cpu.truth(second)?))?,
            Op::And => self.assign(first, |cpu| Ok(cpu.truth(second)? & cpu.truth(third)?))?,
            Op::Or => self.assign(first, |cpu| Ok(cpu.truth(second)? | cpu.truth(third)?))?,
            Op::Atom => self.assign(first, |_| second.literal().map(Atom))?,
            Op::Atomeq => self.equal_scalars::<Atom>(operands)?,

            Op::Move => self.move_value(first, second)?,
            Op::Copy => self.copy_value(first, second)?,
            Op::Swap => self.swap(first, second)?,
            Op::Delete => self.delete(first)?,
            Op::Isnull => self.is_null(first, second)?,
            Op::Ptr => self.point_at(first, second)?,
            Op::Ptrlive => self.is_live(first, second)?,

            Op::String => self.assign(first, |cpu| cpu.literal(op, second.literal()?))?,
            Op::Streq => self.equal_objects::<Bytes>(operands)?,
            Op::Text => self.make_text(first, second)?,
            Op::Texteq => self.equal_objects::<Text>(operands)?,
            Op::Textat => self.character(operands)?,
            Op::Textsub => self.subtext(operands)?,
            Op::Textlength => self.length(first, second, Text::len)?,
            Op::Textcommonprefix => self.common_length(operands, Text::common_prefix)?,
            Op::Textcommonsuffix => self.common_length(operands, Text::common_suffix)?,
            Op::Textconcat => self.concatenate(operands)?,

            Op::Vector => self.pack(operands)?,
            Op::Vinsert => self.insert(operands)?,
            Op::Vpush => self.push(first, second)?,
            Op::Vpop => self.pop(operands)?,
            Op::Vat => self.point_at_element(operands)?,
            Op::Vlen => self.length(first, second, Vector::len)?,
            Op::Struct => self.assign_object(first, |_| Ok(Object::Struct(Struct::default())))?,
            Op::Structinsert => self.set_field(operands)?,
            Op::Structremove => self.remove_field(operands)?,
            Op::Structat => self.point_at_field(operands)?,
            Op::Structkeys => self.keys(first, second)?,

            Op::Bits => self.make_bits(first, second)?,
            Op::BitsOfInteger => self.bits_of_integer(first, second)?,
            Op::IntegerOfBits => self.integer_of_bits(first, second)?,
            Op::Bitnot => self.invert(first, second)?,
            Op::Bitand => self.bitwise(operands, |left, right| left & right)?,
            Op::Bitor => self.bitwise(operands, |left, right| left | right)?,
            Op::Bitxor => self.bitwise(operands, |left, right| left ^ right)?,
            Op::Bitat => self.get_bit(operands)?,
            Op::Bitset => self.set_bit(operands)?,
            Op::Shl => self.shift(operands, Left, false)?,
            Op::Shr => self.shift(operands, Right, false)?,
            Op::Ashl => self.shift(operands, Left, true)?,
            Op::Ashr => self.shift(operands, Right, true)?,
            Op::Rol => self.rotate(first, second, Left)?,
            Op::Ror => self.rotate(first, second, Right)?,
            Op::Wrapincrement => self.count_bits(first, Increment, Wrap)?,
            Op::Wrapdecrement => self.count_bits(first, Decrement, Wrap)?,
            Op::Wrapadd => self.calculate_bits(operands, Addition, Wrap)?,
            Op::Wrapsub => self.calculate_bits(operands, Subtraction, Wrap)?,
            Op::Wrapmul => self.calculate_bits(operands, Multiplication, Wrap)?,
            Op::Wrapdiv => self.calculate_bits(operands, Division, Wrap)?,
            Op::Checkedsincrement => self.count_bits(first, Increment, Throw)?,
            Op::Checkedsdecrement => self.count_bits(first, Decrement, Throw)?,
            Op::Checkedsadd => self.calculate_bits(operands, Addition, Throw)?,
            Op::Checkedssub => self.calculate_bits(operands, Subtraction, Throw)?,
            Op::Checkedsmul => self.calculate_bits(operands, Multiplication, Throw)?,
            Op::Checkedsdiv => self.calculate_bits(operands, Division, Throw)?,
            Op::Saturatingsincrement => self.count_bits(first, Increment, Saturate)?,
            Op::Saturatingsdecrement => self.count_bits(first, Decrement, Saturate)?,
            Op::Saturatingsadd => self.calculate_bits(operands, Addition, Saturate)?,
            Op::Saturatingssub => self.calculate_bits(operands, Subtraction, Saturate)?,
            Op::Saturatingsmul => self.calculate_bits(operands, Multiplication, Saturate)?,
            Op::Saturatingsdiv => self.calculate_bits(operands, Division, Saturate)?,

            Op::Jump => self.jump(first)?,
            Op::If => {
                let destination = if self.truth(first)? { second } else { third };
                self.jump(destination)?;
            }
            Op::Function => self.assign(first, |_| second.name().map(FunctionName))?,
            Op::Closure => self.new_closure(first, second.name()?)?,
            Op::Capture => self.capture_shared(operands)?,
            Op::Capturecopy => self.capture(operands, Self::copy_of)?,
            Op::Capturemove => self.capture(operands, Self::take)?,
            Op::Frame => self.open_frame(first.count()?)?,
            Op::AllocateRegisters => self.allocate(first.register()?.index),
            Op::Call => self.call(first, second)?,
            Op::Tailcall => self.tail_call(first)?,
            Op::Defer => self.defer(first)?,
            Op::Return => self.return_from_call()?,

            Op::Try => self.open_try()?,
            Op::Catch => self.add_handler(first.literal()?, second.name()?)?,
            Op::Enter => self.enter(first.name()?)?,
            Op::Leave => self.leave()?,
            Op::Throw => return Err(self.throw(first)?),
            Op::Draw => self.draw(first)?,
            Op::Exception => self.new_exception(operands)?,
            Op::ExceptionTag => self.tag_of(first, second)?,
            Op::ExceptionValue => self.unwrap(first, second)?,

            Op::Process => self.spawn(first, second)?,
            Op::SelfPid => self.assign(first, |cpu| Ok(cpu.process.identity.pid))?,
            Op::Pideq => self.equal_scalars::<Pid>(operands)?,
            Op::Send => self.send(first, second)?,
            Op::Receive => self.wait(first, second, |_| Ok(Wait::Message))?,
            Op::Join => self.wait(first, third, |cpu| cpu.scalar(second).map(Wait::End))?,
            Op::Watchdog => self.set_watchdog(first.name()?)?,
            Op::Halt => return Err(Trap::Event(Event::Ended(End::Returned(Slot::EMPTY)))),

            Op::Print => self.print(first, "\n")?,
            Op::Echo => self.print(first, "")?,
            Op::IoRead => self.request_read(operands)?,
            Op::IoWrite => self.request_write(operands)?,
            Op::IoClose => self.request_close(first, second)?,
            Op::IoWait => {
                self.wait(first, third, |cpu| cpu.object(second).cloned().map(Wait::Request))?;
            }
            Op::IoCancel => self.cancel(first)?,
            Op::Import => self.import(first.name()?)?,

            // Reserved opcodes, and the instructions of 2017 that were removed.
            Op::Bool
            | Op::Bitswidth
            | Op::Bitseq
            | Op::Bitslt
            | Op::Bitslte
            | Op::Bitsgt
            | Op::Bitsgte
            | Op::Bitaeq
            | Op::Bitalt
            | Op::Bitalte
            | Op::Bitagt
            | Op::Bitagte
            | Op::Checkeduincrement
            | Op::Checkedudecrement
            | Op::Checkeduadd
            | Op::Checkedusub
            | Op::Checkedumul
            | Op::Checkedudiv
            | Op::Saturatinguincrement
            | Op::Saturatingudecrement
            | Op::Saturatinguadd
            | Op::Saturatingusub
            | Op::Saturatingumul
            | Op::Saturatingudiv
            | Op::Class
            | Op::Derive
            | Op::Attach
            | Op::Register
            | Op::New
            | Op::Msg
            | Op::Insert
            | Op::Remove => return Err(unrecognised(op).into()),
        }
        Ok(())
    }

    #[inline(always)]
    fn jump(&mut self, destination: &Operand) -> Result<()> {
        let (destination, next) = (destination.target()?, &mut self.process.stack.frame.next);
        if destination + 1 == *next {
            return Err(fault::plain("aborting: JUMP instruction pointing to itself"));
        }
        *next = destination;
        Ok(())
    }
}

#[cold]
fn unrecognised(op: Op) -> Fault {
    fault::plain(format!("unrecognised instruction (byte value {}): {op}", op as u8))
}
