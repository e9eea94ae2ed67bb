//! Where a register's value came from, found by walking a path backwards.

use crate::analysis::calls::Solver;
use crate::analysis::cfg::{Cfg, NodeId, for_each_register};
use crate::analysis::domain::{StepKind, Trace};
use crate::ir::{Access, Register, Set};
use crate::isa::{Kinds, Op, Role, Yields};
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Made(NodeId),
    Emptied(NodeId),
    /// It is an argument, or with `is_part` lies within one. `used_at` is an earlier use that it fitted.
    Parameter {
        slot: u16,
        is_part: bool,
        used_at: Option<NodeId>,
    },
    /// The path has done nothing to the register.
    Untouched,
    Unknown,
}

/// Follows a register back from a node, through moves and copies.
pub fn of(
    solver: &Solver<'_, '_>,
    cfg: &Cfg,
    trace: Trace,
    node: NodeId,
    register: Register,
) -> Origin {
    let is_same = |a: Register, b: Register| (a.set, a.index) == (b.set, b.index);
    let (mut followed, mut pointer_made_at, mut used_at) = (register, None, None);
    let made = |at, pointer_made_at: Option<NodeId>| Origin::Made(pointer_made_at.unwrap_or(at));
    for (count, (at, left_by)) in solver.shared.traces.nodes(trace, node).enumerate() {
        let instruction = cfg.instruction(solver.program, at);
        let mut roles = Vec::new();
        for_each_register(&instruction, |it, role| {
            roles.extend(is_same(it, followed).then_some((role, it.access)))
        });
        // An instruction that threw has stored nothing.
        let is_written =
            roles.iter().any(|it| it.0 == Role::Write) && left_by != Some(StepKind::Throw);
        let source = instruction.operands.get(1).and_then(|it| it.register());
        match (instruction.op, source) {
            _ if count > 8 * limits::LOOKAHEAD => return Origin::Unknown,
            _ if Some(at) == cfg.epilogue => {}
            (Op::Move | Op::Copy, Some(source))
                if is_written && source.access == Access::Direct =>
            {
                followed = source
            }
            (Op::Copy | Op::Vat | Op::Structat | Op::Vpop | Op::Structremove, Some(source))
                if is_written =>
            {
                pointer_made_at.get_or_insert(at);
                followed = source;
            }
            _ if is_written => return made(at, pointer_made_at),
            (Op::Swap, Some(right)) if !roles.is_empty() => {
                followed = if is_same(right, followed) {
                    instruction.operands[0].register().unwrap_or(right)
                } else {
                    right
                };
            }
            (Op::AllocateRegisters, _) if followed.set == Set::Local && at > 0 => {
                return Origin::Emptied(at);
            }
            _ if roles
                .iter()
                .any(|it| matches!(it, (Role::Consume | Role::Store, Access::Direct))) =>
            {
                return pointer_made_at.map_or(Origin::Emptied(at), Origin::Made);
            }
            // What was put into a container here may be what was taken out later.
            (Op::Vpush | Op::Vinsert | Op::Structinsert, _)
                if pointer_made_at.is_some() && roles.iter().any(|it| it.0 == Role::Mutate) =>
            {
                return made(at, pointer_made_at);
            }
            _ if pointer_made_at.is_none() && !roles.is_empty() => {
                let is_typed = |(param, operand): (&crate::isa::Param, crate::ir::Operand)| {
                    operand.register().is_some_and(|it| {
                        is_same(it, followed)
                            && (it.access == Access::Pointer
                                || !param.accepts.contains(Kinds::COPYABLE))
                    })
                };
                let looks_within =
                    matches!(instruction.row().yields, Yields::PointerTo(_) | Yields::Varies(_));
                used_at = used_at
                    .or((instruction.described().any(is_typed) && !looks_within).then_some(at));
            }
            _ => {}
        }
    }
    match followed.set {
        Set::Parameters => {
            Origin::Parameter { slot: followed.index, is_part: pointer_made_at.is_some(), used_at }
        }
        _ => pointer_made_at.map_or(Origin::Untouched, Origin::Made),
    }
}

/// The last instruction with an operation that a path passed before a node.
pub fn last(
    solver: &Solver<'_, '_>,
    cfg: &Cfg,
    trace: Trace,
    node: NodeId,
    op: Op,
) -> Option<NodeId> {
    let nodes = solver.shared.traces.nodes(trace, node).map(|it| it.0).take(8 * limits::LOOKAHEAD);
    nodes
        .filter(|&at| Some(at) != cfg.epilogue)
        .find(|&at| cfg.instruction(solver.program, at).op == op)
}
