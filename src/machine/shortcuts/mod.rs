//! The loop that runs instructions, with shortcuts for the commonest ones.
//!
//! Loops and calls are mostly made of a few instructions on local registers. Such an instruction is
//! given a [`Shortcut`], which handles just the usual case, with its operands decoded in advance. A
//! shortcut that meets anything else, such as an empty register or a zero divisor, leaves the
//! instruction to its general step in `instructions`. So shortcuts affect only speed, and a new
//! instruction needs none. A traced run takes none, and a test checks that it behaves the same.

mod calls;
mod decode;
mod locals;

pub(super) use self::decode::Shortcut;
use self::locals::Locals;
use super::code::{Address, Instruction};
use super::heap::Heap;
use super::instructions::Handler;
use super::interpreter::{Cpu, Step};
use super::process::Stack;
use super::program::Definition;
use super::value::Value;
use crate::semantics::Arithmetic;

impl Cpu<'_, '_> {
    /// Runs instructions until one traps, memory runs out, or the machine's steps reach `until`.
    pub(super) fn run(&mut self, until: u64) -> Step {
        let code = &self.machine.program.code;
        let mut left = until - self.machine.steps;
        let step = loop {
            let (heap, stack) = (&mut self.machine.heap, &mut self.process.stack);
            left = take_shortcuts(&code.shortcuts, self.machine.names.all(), heap, stack, left);
            if left == 0 || heap.meter.is_exhausted() {
                break Ok(());
            }
            if let trap @ Err(_) = self.take_steps(&mut left) {
                break trap;
            }
        };
        self.machine.steps = until - left;
        step
    }

    /// Runs one instruction by its general step, and then any that have no shortcut.
    #[inline(always)]
    fn take_steps(&mut self, left: &mut u64) -> Step {
        let code = &self.machine.program.code;
        loop {
            *left -= 1;
            self.execute(&code.instructions[self.process.stack.frame.next as usize])?;
            let next = &code.shortcuts[self.process.stack.frame.next as usize];
            if !matches!(next, Shortcut::None)
                || *left == 0
                || self.machine.heap.meter.is_exhausted()
            {
                return Ok(());
            }
        }
    }

    /// Runs the frame's next instruction by its general step.
    #[inline(always)]
    pub(super) fn execute(&mut self, instruction: &Instruction) -> Step {
        self.process.stack.frame.next += 1;
        match instruction.handler {
            Handler::Plain(step) => Ok(step(self, &instruction.operands)?),
            Handler::Trapping(step) => step(self, &instruction.operands),
        }
    }
}

/// Takes up to `steps` shortcuts, and gives how many steps are left.
#[inline(never)]
fn take_shortcuts(
    shortcuts: &[Shortcut],
    names: &[Definition],
    heap: &mut Heap,
    stack: &mut Stack,
    mut steps: u64,
) -> u64 {
    let mut next = stack.frame.next as usize;
    let mut locals = Locals::of(heap, stack);
    // Takes a shortcut, or ends the loop with the instruction still to be run.
    macro_rules! or_stop {
        ($shortcut:expr) => {
            match $shortcut {
                Some(result) => result,
                None => break,
            }
        };
    }
    while steps > 0
        && let Some(shortcut) = shortcuts.get(next)
    {
        let mut following = next + 1;
        match shortcut {
            Shortcut::None => break,
            Shortcut::Integer { target, value } => or_stop!(locals.set(*target, *value)),
            Shortcut::Float { target, value } => or_stop!(locals.set(*target, *value)),
            Shortcut::Atom { target, value } => or_stop!(locals.set(*target, *value)),
            Shortcut::Count { counter, step } => or_stop!(locals.count(counter, *step)),
            Shortcut::Add(it) => or_stop!(locals.calculate(it, Arithmetic::Add)),
            Shortcut::Subtract(it) => or_stop!(locals.calculate(it, Arithmetic::Subtract)),
            Shortcut::Multiply(it) => or_stop!(locals.calculate(it, Arithmetic::Multiply)),
            Shortcut::Divide(it) => or_stop!(locals.calculate(it, Arithmetic::Divide)),
            Shortcut::Compare(outcomes, it) => _ = or_stop!(locals.compare(it, outcomes)),
            Shortcut::Move { target, source } => or_stop!(locals.move_value(*target, *source)),
            Shortcut::Copy { target, source } => or_stop!(locals.copy(*target, source)),

            Shortcut::Jump(destination) => following = *destination as usize,
            Shortcut::Branch { condition, then, otherwise } => {
                let holds = or_stop!(locals.peek(*condition).and_then(Value::as_condition));
                following = branch(holds, then, otherwise);
            }
            Shortcut::CompareAndBranch { outcomes, operands, then, otherwise } => {
                if steps < 2 {
                    break;
                }
                let holds = or_stop!(locals.compare(operands, outcomes));
                (following, steps) = (branch(holds, then, otherwise), steps - 1);
            }

            Shortcut::Push { vector, value } => or_stop!(locals.push(vector, *value)),
            Shortcut::PopLast { target, vector } => or_stop!(locals.pop_last(*target, vector)),
            Shortcut::PointAtElement(it) => or_stop!(locals.point_at_element(it)),
            Shortcut::SetField { fields, key, value } => {
                or_stop!(locals.set_field(fields, key, *value))
            }
            Shortcut::PointAtField(it) => or_stop!(locals.point_at_field(it)),

            // These reach other registers than the local ones, which must then be found again.
            Shortcut::Frame { size } => {
                or_stop!(calls::open_frame(heap, stack, *size));
                locals = Locals::of(heap, stack);
            }
            Shortcut::CopyArgument { argument, source } => {
                let value = or_stop!(locals.peek(*source));
                or_stop!(calls::copy_argument(heap, stack, *argument, value));
                locals = Locals::of(heap, stack);
            }
            Shortcut::MoveArgument { argument, source } => {
                or_stop!(calls::move_argument(heap, stack, *argument, *source));
                locals = Locals::of(heap, stack);
            }
            Shortcut::Call { target, function } => {
                let Some(Definition::Function(function)) = names.get(function.index()) else {
                    break;
                };
                or_stop!(calls::call(stack, function, *target, following as Address));
                following = function.start as usize;
                // Nearly every function begins like this, and needs no dispatch for it.
                if let Some(Shortcut::Allocate { size }) = shortcuts.get(following)
                    && steps > 1
                    && let Some(set) = heap.reuse_set(*size)
                {
                    (stack.frame.locals, following, steps) = (set, following + 1, steps - 1);
                    while let Some(Shortcut::MoveParameter { target, parameter }) =
                        shortcuts.get(following)
                        && steps > 1
                        && calls::move_parameter(heap, stack, *target, *parameter).is_some()
                    {
                        (following, steps) = (following + 1, steps - 1);
                    }
                }
                locals = Locals::of(heap, stack);
            }
            Shortcut::Allocate { size } => {
                or_stop!(calls::allocate(heap, stack, *size));
                locals = Locals::of(heap, stack);
            }
            Shortcut::MoveParameter { target, parameter } => {
                or_stop!(calls::move_parameter(heap, stack, *target, *parameter));
                locals = Locals::of(heap, stack);
            }
            Shortcut::Return => {
                or_stop!(calls::return_to_caller(heap, stack));
                (following, locals) = (stack.frame.next as usize, Locals::of(heap, stack));
            }
        }
        (next, steps) = (following, steps - 1);
    }
    stack.frame.next = next as Address;
    steps
}

impl<'a> Locals<'a> {
    #[inline(always)]
    fn of(heap: &'a mut Heap, stack: &Stack) -> Self {
        let (slots, objects) = heap.split(stack.frame.locals);
        Self { slots, objects }
    }
}

/// A conditional move here would make every later instruction wait for the comparison, where a
/// branch is predicted.
#[inline(always)]
fn branch(holds: bool, then: &Address, otherwise: &Address) -> usize {
    if holds {
        std::hint::black_box(());
        return *then as usize;
    }
    *otherwise as usize
}
