//! Which registers a function and its blocks mention, and where the state keeps each.

use std::cell::OnceCell;
use std::ops::Range;

use crate::ir::{Access, Instruction, Operand, Register, STATIC_REGISTERS, Set};
use crate::isa::{Op, Role};
use crate::types::{Site, Slot};

/// How many `defer`s of one function are followed.
const MAX_DEFERS: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Census {
    /// For each local register up to the highest that is needed, whether it is.
    pub locals: Vec<bool>,
    /// The highest of those that is not, once asked for.
    last_gap: OnceCell<Option<usize>>,
    pub parameters: u32,
    pub arguments: u32,
    /// The largest `allocate_registers`.
    pub allocation: u32,
    /// Whether `@` can reach locals that are not mentioned.
    pub indirect: bool,
    /// Whether the number of registers matters to something other than the locals mentioned.
    pub lends_registers: bool,
    pub handles_exceptions: bool,
    /// How many `capture`s it has.
    pub references: u32,
    /// One bit for each static register that it uses.
    pub used_statics: u16,
    /// One bit for each static register that it can fill.
    pub written_statics: u16,
    pub defers: Vec<Site>,
}

impl Census {
    pub fn clear(&mut self) {
        let (mut locals, mut defers) =
            (std::mem::take(&mut self.locals), std::mem::take(&mut self.defers));
        locals.clear();
        defers.clear();
        *self = Self { locals, defers, ..Self::default() };
    }

    /// Whether it skips a local register from `first` on. All must have been counted.
    pub fn has_gap_from(&self, first: u32) -> bool {
        let last_gap =
            self.last_gap.get_or_init(|| self.locals.iter().rposition(|is_used| !is_used));
        last_gap.is_some_and(|gap| gap >= first as usize)
    }

    #[inline]
    pub fn count(&mut self, instruction: Instruction<'_>, site: Site) {
        match instruction.op {
            Op::AllocateRegisters => {
                self.allocation = self.allocation.max(instruction.allocated().map_or(0, u32::from));
                return;
            }
            Op::Frame => {
                self.arguments =
                    self.arguments.max(instruction.operands[0].count().map_or(0, u32::from))
            }
            Op::Try | Op::Catch | Op::Enter | Op::Draw => self.handles_exceptions = true,
            Op::Closure => self.lends_registers = true,
            Op::Capture => self.references += 1,
            Op::Defer if self.defers.len() < MAX_DEFERS && !self.defers.contains(&site) => {
                self.defers.push(site)
            }
            _ => {}
        }
        for (param, operand) in instruction.described() {
            match operand {
                Operand::Register(register) => self.mention(register, param.role),
                // The kernel wants one more register after those that `vector` packs.
                Operand::Count(1..) => {
                    let packed = instruction.packed().map(|(first, count)| {
                        usize::from(first.index)..=usize::from(first.index) + usize::from(count)
                    });
                    packed.into_iter().flatten().for_each(|index| self.mention_local(index));
                }
                _ => {}
            }
        }
    }

    #[inline]
    fn mention(&mut self, Register { access, set, index }: Register, role: Role) {
        let is_indirect = access == Access::Indirect;
        match set {
            Set::Local => {
                self.mention_local(index.into());
                self.indirect |= is_indirect;
            }
            Set::Parameters => self.parameters = self.parameters.max(u32::from(index) + 1),
            Set::Arguments => self.arguments = self.arguments.max(u32::from(index) + 1),
            Set::Static if is_indirect => self.written_statics = u16::MAX,
            Set::Static if index < STATIC_REGISTERS => {
                self.used_statics |= 1 << index;
                self.written_statics |=
                    u16::from(matches!(role, Role::Write | Role::Probe)) << index;
            }
            Set::Static | Set::Global => {}
        }
    }

    #[inline]
    fn mention_local(&mut self, index: usize) {
        if self.locals.len() <= index {
            self.locals.resize(index + 1, false);
        }
        self.locals[index] = true;
    }
}

/// The slots of one function's state, in order.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// The process's registers, then the caller's slots that the call can reach.
    pub shared: Range<Slot>,
    pub parameters: Range<Slot>,
    /// Each argument as it was passed, to collect what its uses say of it.
    pub passed: Range<Slot>,
    /// Empty, or the size of the pending frame.
    pub frame: Slot,
    pub arguments: Range<Slot>,
    /// Full while a `try` is pending.
    pub pending_try: Slot,
    /// The exception that `draw` takes.
    pub caught: Slot,
    /// For each `defer`, its function and arguments, as if they were a closure.
    pub deferred: Range<Slot>,
    pub locals: Range<Slot>,
}

impl Layout {
    pub fn new(census: &Census, shared: usize, arguments: usize, keeps_passed: bool) -> Self {
        let mut next = 0;
        let mut take = |count: u32| {
            next += count;
            next - count..next
        };
        let locals =
            (census.locals.len() as u32).max(if census.indirect { census.allocation } else { 1 });
        Self {
            shared: take(shared as u32),
            parameters: take(census.parameters.max(arguments as u32)),
            passed: take(if keeps_passed { arguments as u32 } else { 0 }),
            frame: take(1).start,
            arguments: take(census.arguments),
            pending_try: take(census.handles_exceptions.into()).start,
            caught: take(census.handles_exceptions.into()).start,
            deferred: take(census.defers.len() as u32),
            locals: take(locals),
        }
    }
}
