//! Branches that a literal decides.

use super::{Cfg, NodeId, for_each_register};
use crate::analysis::program::Program;
use crate::ir::Set;
use crate::isa::{Op, Role};
use crate::limits;

pub(super) fn find(program: &Program<'_>, cfg: &Cfg) -> Vec<NodeId> {
    let mut switches = Vec::new();
    if !program.module[cfg.function].code.has(Op::If)
        || cfg.layout.has_hidden_uses
        || cfg.layout.has_closure()
    {
        return switches;
    }
    // Nearly every branch is on what the instruction before it has computed.
    let tested = |node| cfg.instruction(program, node).operands[0].register();
    let is_computed = |node: NodeId| {
        let earlier = cfg.instruction(program, node - 1);
        !is_literal(earlier.op)
            && earlier.described().next().is_some_and(|(param, target)| {
                matches!(param.role, Role::Write | Role::Mutate)
                    && target.register() == tested(node)
            })
    };
    if !cfg.node_ids().any(|it| cfg.node(it).op == Op::If && (it == 0 || !is_computed(it))) {
        return switches;
    }
    // For each local register: how many literals are stored in it, and whether anything else is.
    let mut stores = vec![(0u32, false); cfg.layout.is_named.len()];
    for node in cfg.node_ids() {
        let instruction = cfg.instruction(program, node);
        let is_literal = is_literal(instruction.op);
        for_each_register(&instruction, |register, role| {
            if register.set == Set::Local {
                let (literals, has_others) = &mut stores[usize::from(register.index)];
                *literals += u32::from(is_literal);
                *has_others |= !is_literal
                    && !matches!(role, Role::Read | Role::Consume | Role::Store)
                    || matches!(instruction.op, Op::Ptr | Op::Capture);
                switches.extend((instruction.op == Op::If).then_some(node));
            }
        });
    }
    switches.retain(|&node| {
        cfg.instruction(program, node).operands[0]
            .register()
            .is_some_and(|it| stores[usize::from(it.index)] == (1, false))
    });
    if switches.len() > limits::SWITCHES { Vec::new() } else { switches }
}

fn is_literal(op: Op) -> bool {
    matches!(op, Op::Izero | Op::Integer)
}
