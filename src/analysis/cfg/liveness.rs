//! Which local registers can still be read, and which are filled, by the graph alone.
//!
//! Sets of registers are bit masks over the first 64 local slots. Any further slot counts as live,
//! and as possibly filled.

use super::layout::for_each_register;
use super::{Cfg, NONE, NodeId};
use crate::analysis::program::Program;
use crate::ir::{Access, BodyId, BodyKind, Set};
use crate::isa::{Control, Op, Role};

/// After this many sweeps over a function, its registers count as live throughout.
const SWEEPS: usize = 32;

/// What one instruction does to the local slots.
#[derive(Clone, Copy, Debug)]
pub struct Effects {
    pub reads: u64,
    pub writes: u64,
    pub empties: u64,
}

impl Cfg {
    /// The bit of a local register. It is 0 for one that has none.
    #[inline]
    pub fn bit(&self, index: u16) -> u64 {
        1u64.checked_shl(self.layout.local_place(index)).unwrap_or(0)
    }

    #[inline]
    pub fn effects(&self, program: &Program<'_>, node: NodeId) -> Effects {
        let instruction = self.instruction(program, node);
        let mut effects = Effects { reads: 0, writes: 0, empties: 0 };
        for_each_register(&instruction, |register, role| {
            let bit = if register.set == Set::Local { self.bit(register.index) } else { 0 };
            match (role, register.access) {
                (Role::Write, Access::Direct) => effects.writes |= bit,
                (Role::Consume | Role::Store, Access::Direct) => {
                    (effects.reads, effects.empties) = (effects.reads | bit, effects.empties | bit);
                }
                _ => effects.reads |= bit,
            }
        });
        if matches!(instruction.op, Op::Return | Op::Halt) {
            effects.reads |= self.bit(0);
        }
        effects
    }

    /// Whether the graph shows everything that happens to the local registers.
    pub fn shows_all_uses(&self, program: &Program<'_>) -> bool {
        let is_whole = |body: BodyId| program.module[body].broken_lines.is_empty();
        !self.layout.has_hidden_uses
            && program.module[self.function].kind != BodyKind::Block
            && is_whole(self.function)
            && (self.scopes.is_empty() || self.nodes.iter().all(|node| is_whole(node.body)))
    }

    /// Whether a local register is filled before a node, if that is the same on every path.
    pub fn is_filled(&self, program: &Program<'_>, node: NodeId, index: u16) -> Option<bool> {
        let (sometimes, always) = self.filled.get_or_init(|| filled(program, self))[node as usize];
        let bit = self.bit(index);
        (bit != 0 && (sometimes ^ always) & bit == 0).then_some(always & bit != 0)
    }
}

pub(super) fn solve(program: &Program<'_>, cfg: &mut Cfg) {
    let effects: Vec<_> = cfg.node_ids().map(|node| cfg.effects(program, node)).collect();
    let (keeps_registers, end) = (cfg.layout.has_closure(), cfg.node_ids().end);
    let has_cycles = keeps_registers || !cfg.latches.is_empty() || !cfg.scopes.is_empty();
    let mut sweeps = if cfg.shows_all_uses(program) { 0..SWEEPS } else { 0..0 };
    while sweeps.next().is_some() {
        let mut has_changed = false;
        for node in cfg.node_ids().rev() {
            let Effects { reads, writes, .. } = effects[node as usize];
            let live_at = |all, next| all | cfg.node(next).live;
            let after = match cfg.node(node).op.row().control {
                Control::Next if node + 1 < end => cfg.node(node + 1).live,
                _ => cfg.successors(node).fold(0, live_at),
            };
            let mut live = reads | after & !writes;
            if cfg.node(node).scope != NONE {
                let handlers = cfg.scopes_around(node).flat_map(|scope| &scope.handlers);
                live = handlers.map(|it| it.1).fold(live, live_at);
            }
            // A closure can end by an exception anywhere, and its next call starts with what is left.
            if keeps_registers {
                live |= cfg.node(0).live;
            }
            let known = &mut cfg.nodes[node as usize];
            has_changed |= known.live != live && (known.is_join || keeps_registers);
            known.live = live;
        }
        if !has_changed || !has_cycles {
            if let Some(epilogue) = cfg.epilogue {
                cfg.nodes[epilogue as usize].live = cfg.bit(0) | cfg.node(0).live;
            }
            return;
        }
    }
    cfg.nodes.iter_mut().for_each(|node| node.live = u64::MAX);
}

fn filled(program: &Program<'_>, cfg: &Cfg) -> Vec<(u64, u64)> {
    const UNKNOWN: (u64, u64) = (u64::MAX, 0);
    if !cfg.shows_all_uses(program) || cfg.layout.has_closure() {
        return vec![UNKNOWN; cfg.nodes.len()];
    }
    let (mut filled, mut pending) = (vec![(0, u64::MAX); cfg.nodes.len()], vec![0]);
    filled[0] = (0, 0);
    while let Some(node) = pending.pop() {
        let ((sometimes, always), effects) = (filled[node as usize], cfg.effects(program, node));
        let Effects { reads, writes, empties } = effects;
        // These can pass emptiness on, and a handler can start anywhere in its block.
        let after = match cfg.node(node).op {
            Op::Enter => UNKNOWN,
            Op::Swap => {
                (sometimes | reads, if always & reads == reads { always } else { always & !reads })
            }
            Op::Join => (sometimes | writes, always & !writes),
            Op::Move if always & reads != reads => {
                (sometimes & !empties | writes, always & !empties & !writes)
            }
            _ => (sometimes & !empties | writes, always & !empties | writes),
        };
        for next in cfg.successors(node) {
            let known = filled[next as usize];
            filled[next as usize] = (known.0 | after.0, known.1 & after.1);
            pending.extend((filled[next as usize] != known).then_some(next));
        }
    }
    filled
}
