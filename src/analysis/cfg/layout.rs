//! Which slot of an abstract state holds which register.

use std::ops::Range;

use super::{Cfg, NONE, NodeId};
use crate::analysis::program::Program;
use crate::ir::{Access, BodyKind, MIN_CLOSURE_REGISTERS, Operand, Register, Set};
use crate::isa::{Op, Role, Yields};

/// The slots that every function has in the same place. A call passes these on.
pub mod slot {
    /// A value that is between two places, such as a result or an exception.
    pub const HAND: u32 = 0;
    /// A record of the static and global registers.
    pub const STATICS: u32 = 1;
    /// A record of the process's identity, watchdog and correspondents.
    pub const PROCESS: u32 = 2;
    /// The exception that `draw` takes.
    pub const CAUGHT: u32 = 3;
    /// The first parameter.
    pub const PARAMETERS: u32 = 4;
}

/// A register that lives no longer than this can share a slot with others.
const TEMPORARY_NODES: u32 = 64;

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub parameters: Range<u32>,
    /// The size of the pending frame.
    pub frame: u32,
    /// A record of the pending `try`'s handlers by tag. Those in force follow it, outermost first.
    pub handlers: Range<u32>,
    /// A vector of the deferred calls. The next two slots hold how the function ends after them,
    /// and with what.
    pub deferred: u32,
    /// In a closure, a pointer to the value that holds its registers between calls.
    pub closure: u32,
    pub arguments: Range<u32>,
    pub locals: Range<u32>,
    /// For each local register, whether an operand names it.
    pub is_named: Vec<bool>,
    /// Whether `@` or an unknown block can reach locals that no operand names.
    pub has_hidden_uses: bool,
    /// Each local register's place in `locals`, if that is not its index.
    shared: Option<Vec<u32>>,
}

impl Layout {
    pub(super) fn new(program: &Program<'_>, cfg: &Cfg) -> Self {
        let function = &program.module[cfg.function];
        let mut parameters = program.arity(function.name).map_or(0, u32::from);
        let (mut arguments, mut allocated, mut is_named) = (0, 0, vec![false]);
        let mut has_hidden_uses = cfg.scopes.iter().any(|scope| !scope.has_block);
        for instruction in cfg.node_ids().map(|node| cfg.instruction(program, node)) {
            match (instruction.op, instruction.operands) {
                (Op::AllocateRegisters, _) => {
                    allocated = allocated.max(instruction.allocated().unwrap_or(0))
                }
                (Op::Frame, &[Operand::Count(size)]) => arguments = arguments.max(size.into()),
                _ => for_each_register(&instruction, |Register { access, set, index }, _| {
                    let is_indirect = access == Access::Indirect;
                    let reach = if is_indirect { index.max(MIN_CLOSURE_REGISTERS) } else { index };
                    match set {
                        Set::Local => {
                            is_named.resize(is_named.len().max(usize::from(index) + 1), false);
                            is_named[usize::from(index)] = true;
                            has_hidden_uses |= is_indirect;
                        }
                        Set::Parameters => parameters = parameters.max(u32::from(reach) + 1),
                        Set::Arguments => arguments = arguments.max(u32::from(index) + 1),
                        Set::Static | Set::Global => {}
                    }
                }),
            }
        }
        let can_share = is_named.len() > 64
            && !has_hidden_uses
            && cfg.scopes.is_empty()
            && function.broken_lines.is_empty()
            && function.kind == BodyKind::Function;
        let shared = can_share.then(|| share_slots(program, cfg, is_named.len()));
        let locals = match &shared {
            Some(shared) => shared.iter().max().map_or(0, |last| last + 1),
            None if has_hidden_uses => {
                (is_named.len() as u32).max(allocated.max(MIN_CLOSURE_REGISTERS).into())
            }
            None => is_named.len() as u32,
        };
        let depth = cfg.scopes.iter().map(|scope| scope.depth + 1).max().unwrap_or(0);
        let mut next = slot::PARAMETERS;
        let mut take = |count: u32| {
            next += count;
            next - count..next
        };
        Self {
            parameters: take(parameters),
            frame: take(1).start,
            handlers: take(1 + depth),
            deferred: take(3 * u32::from(cfg.epilogue.is_some())).start,
            closure: take(u32::from(
                function.code.at(0).op != Op::AllocateRegisters
                    || function.kind == BodyKind::Closure,
            ))
            .start,
            arguments: take(arguments),
            locals: take(locals),
            is_named,
            has_hidden_uses,
            shared,
        }
    }

    /// Whether the function can be called as a closure.
    pub fn has_closure(&self) -> bool {
        self.closure < self.arguments.start
    }

    /// A local register's place among the local slots.
    #[inline]
    pub fn local_place(&self, index: u16) -> u32 {
        self.shared.as_ref().map_or(index.into(), |shared| shared[usize::from(index)])
    }

    /// The slot of a local register.
    #[inline]
    pub fn local(&self, index: u16) -> u32 {
        self.locals.start + self.local_place(index)
    }
}

/// Visits each register that an instruction uses, with the operand's role.
#[inline]
pub fn for_each_register(
    instruction: &crate::ir::Instruction<'_>,
    mut visit: impl FnMut(Register, Role),
) {
    if let Some((first, count)) = instruction.packed() {
        let indexes = (0..count).filter_map(|offset| first.index.checked_add(offset));
        indexes.for_each(|index| visit(Register::direct(first.set, index), Role::Consume));
        if let Some(target) = instruction.operands[0].register() {
            visit(Register::direct(target.set, target.index), Role::Write);
        }
        return;
    }
    for (param, operand) in instruction.described() {
        if let (Operand::Register(register), false) = (operand, param.role == Role::Immediate) {
            visit(register, param.role);
        }
    }
}

/// Gives registers that are never needed at once the same slot.
///
/// A compiler can emit thousands of temporaries, and every branch copies the abstract state.
fn share_slots(program: &Program<'_>, cfg: &Cfg, count: usize) -> Vec<u32> {
    // The first and last node that names each register, and whether it is a temporary so far.
    let mut spans = vec![(NONE, 0, true); count];
    let mut sources = vec![(NONE, 0); cfg.nodes.len()];
    for node in cfg.node_ids() {
        let instruction = cfg.instruction(program, node);
        // A value that a pointer leads to must outlive its last mention.
        let yields = instruction.row().yields;
        let is_fresh = instruction.op == Op::Copy || !matches!(yields, Yields::Varies(_));
        let lends = matches!(yields, Yields::PointerTo(_)) || instruction.op == Op::Capture;
        for_each_register(&instruction, |register, role| {
            if register.set == Set::Local {
                let (first, last, is_temporary) = &mut spans[usize::from(register.index)];
                *is_temporary &= match role {
                    Role::Write => is_fresh && register.access == Access::Direct,
                    _ => *first < node && role != Role::Probe && !lends,
                };
                (*first, *last) = (node.min(*first), node);
            }
        });
        for &target in cfg.node(node).targets.iter().filter(|&&target| target != NONE) {
            let (lowest, highest) = &mut sources[target as usize];
            (*lowest, *highest) = (node.min(*lowest), node.max(*highest));
        }
    }
    // A temporary is written first, and no jump from outside its span leads past that write.
    let is_temporary = |&(first, last, is_candidate): &(NodeId, NodeId, bool)| {
        let is_inside = |&(lowest, highest): &(NodeId, NodeId)| first <= lowest && highest <= last;
        is_candidate
            && last.checked_sub(first).is_some_and(|length| length <= TEMPORARY_NODES)
            && sources[first as usize + 1..=last as usize].iter().all(is_inside)
    };
    let (mut temporaries, others): (Vec<_>, Vec<_>) =
        (0..count).partition(|&index| index > 0 && is_temporary(&spans[index]));
    temporaries.sort_by_key(|&index| spans[index].0);
    let (mut places, mut busy_until) = (vec![0; count], Vec::new());
    for index in temporaries {
        let (first, last, _) = spans[index];
        let place = busy_until.iter().position(|&until| until < first).unwrap_or_else(|| {
            busy_until.push(0);
            busy_until.len() - 1
        });
        (places[index], busy_until[place]) = (place as u32, last);
    }
    let named = others.into_iter().filter(|&index| index == 0 || spans[index].0 != NONE);
    (busy_until.len() as u32..).zip(named).for_each(|(place, index)| places[index] = place);
    places
}
