//! Looks at a running process on behalf of a person: for a trace, and for the report of a crash.

use super::code::{Address, Instruction};
use super::heap::{Place, Registers};
use super::interpreter::{Cpu, Event, Step, Trap};
use super::outcome::{Abort, Effect, Snapshot, Traced};
use crate::ir::{Access, Register, Set};
use crate::isa::{Op, Role};

/// How many registers a snapshot has, besides those of the failing instruction.
const MOST_REGISTERS: usize = 24;

/// The register operands of an instruction, with what it does to each.
fn registers(instruction: &Instruction) -> impl Iterator<Item = (Role, Register)> {
    let params = instruction.op.map_or(&[][..], |op| op.row().params);
    let operands = params.iter().zip(&instruction.operands);
    operands
        .filter(|(param, _)| param.role != Role::Immediate)
        .filter_map(|(param, operand)| Some((param.role, operand.form.register()?)))
}

impl Cpu<'_, '_> {
    fn describe(&self, place: Place) -> String {
        self.machine.describe(self.machine.heap[place].peek())
    }

    /// Runs one instruction, and tells the host what it did. One that waits is told of later, by
    /// [`Self::trace_answer`].
    pub(super) fn run_traced(&mut self) -> Step {
        let stack = &self.process.stack;
        let address = stack.frame.next;
        let instruction = &self.machine.program.code.instructions[address as usize];
        let is_result_used = stack.frame.result.is_some() || stack.callers.is_empty();
        let result = (stack.frame.locals.place(0))
            .filter(|_| instruction.op == Some(Op::Return) && is_result_used)
            .filter(|&place| !self.machine.heap[place].is_empty())
            .map(|place| Effect::Returned(self.describe(place)));
        // They are found first, since the instruction may overwrite the index of an `@`.
        let written: Vec<_> = registers(instruction)
            .filter(|(role, _)| {
                matches!(role, Role::Write | Role::Mutate) || instruction.op == Some(Op::Swap)
            })
            .filter_map(|(_, register)| Some((register, self.locate(register).ok()?)))
            .collect();

        self.machine.steps += 1;
        let step = self.execute(instruction);
        if matches!(step, Err(Trap::Event(Event::Waits(..)))) {
            return step;
        }
        // A call of a function that has a body writes its target only on the way back.
        let is_over = self.process.stack.frame.next == address + 1;
        let writes = written.into_iter().filter(|_| is_over).filter_map(|(register, place)| {
            let mut value = self.machine.heap[place].peek();
            if register.access == Access::Pointer {
                value = self.dereference(value).ok()?;
            }
            Some(Effect::Wrote(register, self.machine.describe(value)))
        });
        let effects = writes.chain(result).collect();
        self.tell(address, effects, step)
    }

    /// Tells the host of the instruction whose wait has just ended with this step.
    pub(super) fn trace_answer(&mut self, step: Step) -> Step {
        let address = self.process.stack.frame.next - 1;
        let [target, ..] = &self.machine.program.code.instructions[address as usize].operands;
        let written = target.form.register().zip(self.process.destination);
        let effect = written.map(|(register, place)| Effect::Wrote(register, self.describe(place)));
        self.tell(address, effect.into_iter().collect(), step)
    }

    fn tell(&mut self, address: Address, effects: Vec<Effect>, step: Step) -> Step {
        let effects = match &step {
            Err(Trap::Fault(fault)) => vec![Effect::Threw(fault.tag.to_string())],
            Err(Trap::Throw(it)) => {
                vec![Effect::Threw(self.machine.heap.type_name(it.peek()).into())]
            }
            _ => effects,
        };
        let (program, process) = (self.machine.program, self.process.identity.pid);
        let at = program.code.location(address);
        if at.body != program.entry {
            self.machine.host.trace(&Traced { process, at, effects }).map_err(Abort::Output)?;
        }
        step
    }

    /// The registers of the running frame that hold a value, and those that its last instruction
    /// wanted to read.
    pub(super) fn snapshot(&self) -> Snapshot {
        let (process, heap) = (&*self.process, &self.machine.heap);
        let frame = &process.stack.frame;
        let sets = [
            (Set::Parameters, Some(frame.parameters)),
            (Set::Local, Some(frame.locals)),
            (Set::Static, process.statics.get(&frame.function).copied()),
            (Set::Global, process.globals),
        ];
        let last = &self.machine.program.code.instructions[frame.next.saturating_sub(1) as usize];
        let is_operand = |register: Register| {
            let mut read =
                registers(last).filter(|(role, _)| matches!(role, Role::Read | Role::Mutate));
            read.any(|(_, it)| (it.set, it.index) == (register.set, register.index))
        };
        let mut snapshot = Snapshot::default();
        for (set, registers) in sets {
            for (place, index) in registers.unwrap_or(Registers::NONE).places().zip(0..=u16::MAX) {
                let register = Register::direct(set, index);
                let is_full = !heap[place].is_empty() && set != Set::Global;
                let has_room = snapshot.registers.len() < MOST_REGISTERS;
                if is_operand(register) || is_full && has_room {
                    snapshot.registers.push((register, self.describe(place)));
                } else if is_full {
                    snapshot.omitted += 1;
                }
            }
        }
        snapshot
    }
}
