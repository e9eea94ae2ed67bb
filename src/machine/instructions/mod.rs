//! What each instruction does.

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
use super::code::{Operand, Operands};
use super::fault::{self, Result};
use super::interpreter::{Cpu, End, Event, Step, Trap, Wait};
use super::object::{Bytes, Object, Struct, Vector};
use super::text::Text;
use super::value::{Atom, FunctionName, Pid, Slot};
use crate::isa::Op;
use crate::semantics::{self, Arithmetic, Comparison};

/// The step of one instruction, which is given its operands.
#[derive(Clone, Copy, Debug)]
pub(super) enum Handler {
    /// It can only succeed or raise an exception.
    Plain(fn(&mut Cpu<'_, '_>, &Operands) -> Result<()>),
    /// It can also need the scheduler, or end the run.
    Trapping(fn(&mut Cpu<'_, '_>, &Operands) -> Step),
}

impl Handler {
    /// What follows the last instruction of each body.
    pub const END: Self = Self::Plain(|cpu, _| {
        // The report is to name this body, and not the next.
        cpu.process.stack.frame.next -= 1;
        Err(fault::plain("execution ran off the end of a body"))
    });

    /// The match has no wildcard, so an instruction that is added to the table needs an arm here
    /// before the crate builds. `a`, `b` and `c` are the operands in order.
    pub fn of(op: Op) -> Self {
        use Handler::{Plain, Trapping};
        match op {
            Op::Nop => Plain(|_, _| Ok(())),
            Op::Izero => Plain(|cpu, [a, ..]| cpu.assign(a, |_| Ok(0_i64))),
            Op::Integer => Plain(|cpu, [a, b, ..]| cpu.assign(a, |_| b.integer())),
            Op::Float => Plain(|cpu, [a, b, ..]| cpu.assign(a, |_| b.float())),
            Op::Iinc => Plain(|cpu, [a, ..]| cpu.count(a, 1)),
            Op::Idec => Plain(|cpu, [a, ..]| cpu.count(a, -1)),
            Op::Itof => {
                Plain(|cpu, [a, b, ..]| cpu.assign(a, |cpu| cpu.scalar(b).map(semantics::itof)))
            }
            Op::Ftoi => {
                Plain(|cpu, [a, b, ..]| cpu.assign(a, |cpu| cpu.scalar(b).map(semantics::ftoi)))
            }
            Op::Stoi => Plain(|cpu, [a, b, ..]| cpu.parse(a, b, semantics::stoi)),
            Op::Stof => Plain(|cpu, [a, b, ..]| cpu.parse(a, b, semantics::stof)),
            Op::Add => Plain(|cpu, all| cpu.calculate(all, Arithmetic::Add)),
            Op::Sub => Plain(|cpu, all| cpu.calculate(all, Arithmetic::Subtract)),
            Op::Mul => Plain(|cpu, all| cpu.calculate(all, Arithmetic::Multiply)),
            Op::Div => Plain(|cpu, all| cpu.calculate(all, Arithmetic::Divide)),
            Op::Lt => Plain(|cpu, all| cpu.compare(all, Comparison::Less)),
            Op::Lte => Plain(|cpu, all| cpu.compare(all, Comparison::LessOrEqual)),
            Op::Gt => Plain(|cpu, all| cpu.compare(all, Comparison::Greater)),
            Op::Gte => Plain(|cpu, all| cpu.compare(all, Comparison::GreaterOrEqual)),
            Op::Eq => Plain(|cpu, all| cpu.compare(all, Comparison::Equal)),
            Op::Not => Plain(|cpu, [a, b, ..]| cpu.assign(a, |cpu| Ok(!cpu.truth(b)?))),
            Op::And => {
                Plain(|cpu, [a, b, c, ..]| cpu.assign(a, |cpu| Ok(cpu.truth(b)? & cpu.truth(c)?)))
            }
            Op::Or => {
                Plain(|cpu, [a, b, c, ..]| cpu.assign(a, |cpu| Ok(cpu.truth(b)? | cpu.truth(c)?)))
            }
            Op::Atom => Plain(|cpu, [a, b, ..]| cpu.assign(a, |_| b.literal().map(Atom))),
            Op::Atomeq => Plain(|cpu, all| cpu.equal_scalars::<Atom>(all)),

            Op::Move => Plain(|cpu, [a, b, ..]| cpu.move_value(a, b)),
            Op::Copy => Plain(|cpu, [a, b, ..]| cpu.copy_value(a, b)),
            Op::Swap => Plain(|cpu, [a, b, ..]| cpu.swap(a, b)),
            Op::Delete => Plain(|cpu, [a, ..]| cpu.delete(a)),
            Op::Isnull => Plain(|cpu, [a, b, ..]| cpu.is_null(a, b)),
            Op::Ptr => Plain(|cpu, [a, b, ..]| cpu.point_at(a, b)),
            Op::Ptrlive => Plain(|cpu, [a, b, ..]| cpu.is_live(a, b)),

            Op::String => Plain(|cpu, [a, b, ..]| cpu.make_string(a, b.literal()?)),
            Op::Streq => Plain(|cpu, all| cpu.equal_objects::<Bytes>(all)),
            Op::Text => Plain(|cpu, [a, b, ..]| cpu.make_text(a, b)),
            Op::Texteq => Plain(|cpu, all| cpu.equal_objects::<Text>(all)),
            Op::Textat => Plain(|cpu, all| cpu.character(all)),
            Op::Textsub => Plain(|cpu, all| cpu.subtext(all)),
            Op::Textlength => Plain(|cpu, [a, b, ..]| cpu.length(a, b, Text::len)),
            Op::Textcommonprefix => Plain(|cpu, all| cpu.common_length(all, Text::common_prefix)),
            Op::Textcommonsuffix => Plain(|cpu, all| cpu.common_length(all, Text::common_suffix)),
            Op::Textconcat => Plain(|cpu, all| cpu.concatenate(all)),

            Op::Vector => Plain(|cpu, all| cpu.pack(all)),
            Op::Vinsert => Plain(|cpu, all| cpu.insert(all)),
            Op::Vpush => Plain(|cpu, [a, b, ..]| cpu.push(a, b)),
            Op::Vpop => Plain(|cpu, all| cpu.pop(all)),
            Op::Vat => Plain(|cpu, all| cpu.point_at_element(all)),
            Op::Vlen => Plain(|cpu, [a, b, ..]| cpu.length(a, b, Vector::len)),
            Op::Struct => {
                Plain(|cpu, [a, ..]| cpu.assign_object(a, |_| Ok(Object::Struct(Struct::new()))))
            }
            Op::Structinsert => Plain(|cpu, all| cpu.set_field(all)),
            Op::Structremove => Plain(|cpu, all| cpu.remove_field(all)),
            Op::Structat => Plain(|cpu, all| cpu.point_at_field(all)),
            Op::Structkeys => Plain(|cpu, [a, b, ..]| cpu.keys(a, b)),

            Op::Bits => Plain(|cpu, [a, b, ..]| cpu.make_bits(a, b)),
            Op::BitsOfInteger => Plain(|cpu, [a, b, ..]| cpu.bits_of_integer(a, b)),
            Op::IntegerOfBits => Plain(|cpu, [a, b, ..]| cpu.integer_of_bits(a, b)),
            Op::Bitnot => Plain(|cpu, [a, b, ..]| cpu.invert(a, b)),
            Op::Bitand => Plain(|cpu, all| cpu.bitwise(all, |left, right| left & right)),
            Op::Bitor => Plain(|cpu, all| cpu.bitwise(all, |left, right| left | right)),
            Op::Bitxor => Plain(|cpu, all| cpu.bitwise(all, |left, right| left ^ right)),
            Op::Bitat => Plain(|cpu, all| cpu.get_bit(all)),
            Op::Bitset => Plain(|cpu, all| cpu.set_bit(all)),
            Op::Shl => Plain(|cpu, all| cpu.shift(all, Left, false)),
            Op::Shr => Plain(|cpu, all| cpu.shift(all, Right, false)),
            Op::Ashl => Plain(|cpu, all| cpu.shift(all, Left, true)),
            Op::Ashr => Plain(|cpu, all| cpu.shift(all, Right, true)),
            Op::Rol => Plain(|cpu, [a, b, ..]| cpu.rotate(a, b, Left)),
            Op::Ror => Plain(|cpu, [a, b, ..]| cpu.rotate(a, b, Right)),
            Op::Wrapincrement => Plain(|cpu, [a, ..]| cpu.count_bits(a, Increment, Wrap)),
            Op::Wrapdecrement => Plain(|cpu, [a, ..]| cpu.count_bits(a, Decrement, Wrap)),
            Op::Wrapadd => Plain(|cpu, all| cpu.calculate_bits(all, Addition, Wrap)),
            Op::Wrapsub => Plain(|cpu, all| cpu.calculate_bits(all, Subtraction, Wrap)),
            Op::Wrapmul => Plain(|cpu, all| cpu.calculate_bits(all, Multiplication, Wrap)),
            Op::Wrapdiv => Plain(|cpu, all| cpu.calculate_bits(all, Division, Wrap)),
            Op::Checkedsincrement => Plain(|cpu, [a, ..]| cpu.count_bits(a, Increment, Throw)),
            Op::Checkedsdecrement => Plain(|cpu, [a, ..]| cpu.count_bits(a, Decrement, Throw)),
            Op::Checkedsadd => Plain(|cpu, all| cpu.calculate_bits(all, Addition, Throw)),
            Op::Checkedssub => Plain(|cpu, all| cpu.calculate_bits(all, Subtraction, Throw)),
            Op::Checkedsmul => Plain(|cpu, all| cpu.calculate_bits(all, Multiplication, Throw)),
            Op::Checkedsdiv => Plain(|cpu, all| cpu.calculate_bits(all, Division, Throw)),
            Op::Saturatingsincrement => {
                Plain(|cpu, [a, ..]| cpu.count_bits(a, Increment, Saturate))
            }
            Op::Saturatingsdecrement => {
                Plain(|cpu, [a, ..]| cpu.count_bits(a, Decrement, Saturate))
            }
            Op::Saturatingsadd => Plain(|cpu, all| cpu.calculate_bits(all, Addition, Saturate)),
            Op::Saturatingssub => Plain(|cpu, all| cpu.calculate_bits(all, Subtraction, Saturate)),
            Op::Saturatingsmul => {
                Plain(|cpu, all| cpu.calculate_bits(all, Multiplication, Saturate))
            }
            Op::Saturatingsdiv => Plain(|cpu, all| cpu.calculate_bits(all, Division, Saturate)),

            Op::Jump => Plain(|cpu, [a, ..]| cpu.jump(a)),
            Op::If => Plain(|cpu, all| cpu.branch(all)),
            Op::Function => Plain(|cpu, [a, b, ..]| cpu.assign(a, |_| b.name().map(FunctionName))),
            Op::Closure => Plain(|cpu, [a, b, ..]| cpu.new_closure(a, b.name()?)),
            Op::Capture => Plain(|cpu, all| cpu.capture_shared(all)),
            Op::Capturecopy => Plain(|cpu, all| cpu.capture(all, Cpu::copy_of)),
            Op::Capturemove => Plain(|cpu, all| cpu.capture(all, Cpu::take)),
            Op::Frame => Plain(|cpu, [a, ..]| cpu.open_frame(a.count()?)),
            Op::AllocateRegisters => {
                Plain(|cpu, [a, ..]| a.register().map(|it| cpu.allocate(it.index)))
            }
            Op::Call => Trapping(|cpu, [a, b, ..]| cpu.call(a, b)),
            Op::Tailcall => Trapping(|cpu, [a, ..]| cpu.tail_call(a)),
            Op::Defer => Plain(|cpu, [a, ..]| cpu.defer(a)),
            Op::Return => Trapping(|cpu, _| cpu.return_from_call()),

            Op::Try => Plain(|cpu, _| cpu.open_try()),
            Op::Catch => Plain(|cpu, [a, b, ..]| cpu.add_handler(a.literal()?, b.name()?)),
            Op::Enter => Plain(|cpu, [a, ..]| cpu.enter(a.name()?)),
            Op::Leave => Plain(|cpu, _| cpu.leave()),
            Op::Throw => Trapping(|cpu, [a, ..]| Err(cpu.throw(a)?)),
            Op::Draw => Plain(|cpu, [a, ..]| cpu.draw(a)),
            Op::Exception => Plain(|cpu, all| cpu.new_exception(all)),
            Op::ExceptionTag => Plain(|cpu, [a, b, ..]| cpu.tag_of(a, b)),
            Op::ExceptionValue => Plain(|cpu, [a, b, ..]| cpu.unwrap(a, b)),

            Op::Process => Trapping(|cpu, [a, b, ..]| cpu.spawn(a, b)),
            Op::SelfPid => Plain(|cpu, [a, ..]| cpu.assign(a, |cpu| Ok(cpu.process.identity.pid))),
            Op::Pideq => Plain(|cpu, all| cpu.equal_scalars::<Pid>(all)),
            Op::Send => Trapping(|cpu, [a, b, ..]| cpu.send(a, b)),
            Op::Receive => Trapping(|cpu, [a, b, ..]| cpu.wait(a, b, |_| Ok(Wait::Message))),
            Op::Join => {
                Trapping(|cpu, [a, b, c, ..]| cpu.wait(a, c, |cpu| cpu.scalar(b).map(Wait::End)))
            }
            Op::Watchdog => Plain(|cpu, [a, ..]| cpu.set_watchdog(a.name()?)),
            Op::Halt => Trapping(|_, _| Err(Trap::Event(Event::Ended(End::Returned(Slot::EMPTY))))),

            Op::Print => Trapping(|cpu, [a, ..]| cpu.print(a, "\n")),
            Op::Echo => Trapping(|cpu, [a, ..]| cpu.print(a, "")),
            Op::IoRead => Plain(|cpu, all| cpu.request_read(all)),
            Op::IoWrite => Trapping(|cpu, all| cpu.request_write(all)),
            Op::IoClose => Plain(|cpu, [a, b, ..]| cpu.request_close(a, b)),
            Op::IoWait => Trapping(|cpu, [a, b, c, ..]| {
                cpu.wait(a, c, |cpu| cpu.object(b).cloned().map(Wait::Request))
            }),
            Op::IoCancel => Plain(|cpu, [a, ..]| cpu.cancel(a)),
            Op::Import => Trapping(|cpu, [a, ..]| cpu.import(a.name()?)),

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
            | Op::Remove => Plain(|cpu, _| cpu.refuse()),
        }
    }
}

impl Cpu<'_, '_> {
    fn branch(&mut self, [condition, then, otherwise, _]: &Operands) -> Result<()> {
        let destination = if self.truth(condition)? { then } else { otherwise };
        self.jump(destination)
    }

    fn jump(&mut self, destination: &Operand) -> Result<()> {
        let (destination, next) = (destination.target()?, &mut self.process.stack.frame.next);
        if destination + 1 == *next {
            return Err(fault::plain("aborting: JUMP instruction pointing to itself"));
        }
        *next = destination;
        Ok(())
    }

    fn refuse(&self) -> Result<()> {
        let address = self.process.stack.frame.next as usize - 1;
        let op = self.machine.program.code.instructions[address].op.ok_or_else(fault::malformed)?;
        Err(fault::plain(format!("unrecognised instruction (byte value {}): {op}", op as u8)))
    }
}
