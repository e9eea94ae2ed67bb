//! Lays out a function's nodes, and finds its handlers and loops.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cfg, Layout, NONE, Node, NodeId, Scope, liveness, switches};
use crate::analysis::program::Program;
use crate::ir::{BodyId, Code, Operand};
use crate::isa::{Control, Op};
use crate::limits;
use crate::symbol::Symbol;

pub(super) fn build(program: &Program<'_>, function: BodyId) -> Cfg {
    let size = program.module[function].code.len();
    let cfg = Cfg {
        function,
        nodes: Vec::with_capacity(size),
        scopes: Vec::new(),
        latches: Vec::new(),
        epilogue: None,
        layout: Layout::default(),
        cut_short_at: None,
        switches: Vec::new(),
        filled: OnceLock::new(),
    };
    let room = limits::inlined_size(size);
    let mut builder = Builder { program, cfg, room, open: Vec::new(), defers: false };
    builder.copy_in(function, NONE);
    let Builder { mut cfg, defers, .. } = builder;
    if let Some(&last) = cfg.nodes.last().filter(|_| defers) {
        let epilogue = cfg.nodes.len() as NodeId;
        cfg.nodes.push(Node { scope: NONE, targets: [epilogue, NONE], ..last });
        cfg.epilogue = Some(epilogue);
        add_edge(&mut cfg, epilogue, epilogue);
    }
    for node in cfg.node_ids() {
        let op = cfg.node(node).op;
        let targets = match op.row().control {
            Control::Next if matches!(op, Op::Call | Op::Receive | Op::Join) => [node + 1, NONE],
            Control::Next => continue,
            Control::Enter => {
                // A handler can throw to itself, or to another of its `try`.
                let Scope { handlers, after, .. } = cfg.entered(node);
                let (firsts, after): (Vec<_>, _) =
                    (handlers.iter().map(|it| it.1).collect(), *after);
                firsts.into_iter().for_each(|first| add_edge(&mut cfg, after - 1, first));
                [after, NONE]
            }
            Control::Jump | Control::Exit => cfg.node(node).targets,
        };
        targets.into_iter().for_each(|target| add_edge(&mut cfg, node, target));
    }
    cfg.layout = Layout::new(program, &cfg);
    liveness::solve(program, &mut cfg);
    cfg.switches = switches::find(program, &cfg);
    cfg
}

fn add_edge(cfg: &mut Cfg, from: NodeId, to: NodeId) {
    let Some(target) = cfg.nodes.get_mut(to as usize) else { return };
    target.is_join = true;
    if to <= from {
        if target.loop_index == NONE {
            target.loop_index = cfg.latches.len() as u32;
            cfg.latches.push(from);
        }
        let latch = &mut cfg.latches[target.loop_index as usize];
        *latch = from.max(*latch);
    }
}

struct Builder<'a, 'p> {
    program: &'a Program<'p>,
    cfg: Cfg,
    /// How many nodes there may be.
    room: usize,
    /// The bodies that are being copied, one within the other.
    open: Vec<BodyId>,
    defers: bool,
}

impl Builder<'_, '_> {
    fn copy_in(&mut self, body: BodyId, scope: u32) {
        let code = &self.program.module[body].code;
        self.defers |= code.has(Op::Defer);
        self.open.push(body);
        let handlers = reaching_handlers(code);
        let mut nodes = Vec::with_capacity(code.len());
        for (index, op) in (0..).zip(code.ops()) {
            nodes.push(self.cfg.nodes.len() as NodeId);
            let (targets, loop_index) = ([NONE; 2], NONE);
            self.cfg.nodes.push(Node {
                body,
                index,
                site: self.program.site(body, index),
                op,
                scope,
                targets,
                loop_index,
                is_join: false,
                live: 0,
            });
            if op == Op::Enter {
                self.enter(code.at(index as usize).operands[0], handlers.get(&index), scope);
            }
        }
        for (index, _) in code.ops().enumerate().filter(|(_, op)| op.row().control == Control::Jump)
        {
            let targets = &mut self.cfg.nodes[nodes[index] as usize].targets;
            for (target, index) in targets.iter_mut().zip(code.at(index).targets()) {
                *target = nodes.get(index).copied().unwrap_or(NONE);
            }
        }
        self.open.pop();
    }

    /// Adds the block and the handlers of the `enter` that is the last node so far.
    fn enter(&mut self, block: Operand, handlers: Option<&Vec<Symbol>>, parent: u32) {
        let (enter, scope) = (self.cfg.nodes.len() - 1, self.cfg.scopes.len());
        let depth = self.open.len() as u32 - 1;
        self.cfg.nodes[enter].targets[0] = scope as u32;
        self.cfg.scopes.push(Scope {
            parent,
            depth,
            handlers: Vec::new(),
            has_block: false,
            after: NONE,
        });
        self.cfg.scopes[scope].has_block =
            block.symbol().is_some_and(|block| self.try_copy_in(block, enter, scope));
        for &handler in handlers.into_iter().flatten() {
            let first = self.cfg.nodes.len();
            if self.try_copy_in(handler, enter, scope) {
                self.cfg.scopes[scope].handlers.push((handler, first as NodeId));
            }
        }
        let after = self.cfg.nodes.len() as NodeId;
        self.cfg.scopes[scope].after = after;
        for node in enter as NodeId + 1..after {
            let is_own = self.cfg.node(node).scope == scope as u32;
            if is_own && self.cfg.node(node).op == Op::Leave {
                self.cfg.nodes[node as usize].targets[0] = after;
            }
        }
    }

    /// A block that enters itself is unknown the second time.
    fn try_copy_in(&mut self, name: Symbol, enter: usize, scope: usize) -> bool {
        let Some(block) = self.program.block(name).filter(|it| !self.open.contains(it)) else {
            return false;
        };
        let has_room = self.open.len() <= limits::SCOPES
            && self.cfg.scopes[scope].handlers.len() < limits::SCOPES
            && self.cfg.nodes.len() + self.program.module[block].code.len() <= self.room;
        if has_room {
            self.copy_in(block, scope as u32);
        } else if self.cfg.cut_short_at.is_none() {
            self.cfg.cut_short_at = Some(self.cfg.site(enter as NodeId));
        }
        has_room
    }
}

/// For each `enter`, the blocks of the `catch`es that some path from a `try` to it can pass.
fn reaching_handlers(code: &Code) -> FxHashMap<u32, Vec<Symbol>> {
    let mut handlers: FxHashMap<u32, Vec<Symbol>> = FxHashMap::default();
    if !code.has(Op::Catch) {
        return handlers;
    }
    for (start, _) in code.ops().enumerate().filter(|&(_, op)| op == Op::Try) {
        let (mut pending, mut seen) = (vec![start + 1], FxHashSet::default());
        let (mut caught, mut enters) = (Vec::new(), Vec::new());
        while let Some(index) = pending.pop() {
            if index >= code.len() || seen.len() >= limits::LOOKAHEAD || !seen.insert(index) {
                continue;
            }
            let instruction = code.at(index);
            match (instruction.op, instruction.row().control) {
                (Op::Try, _) | (_, Control::Exit) => {}
                (Op::Enter, _) => enters.push(index as u32),
                (_, Control::Jump) => pending.extend(instruction.targets()),
                (op, _) => {
                    caught.extend(
                        (op == Op::Catch).then(|| instruction.operands[1].symbol()).flatten(),
                    );
                    pending.push(index + 1);
                }
            }
        }
        for enter in enters {
            let known = handlers.entry(enter).or_default();
            known.extend(&caught);
            known.sort_unstable();
            known.dedup();
        }
    }
    handlers
}
