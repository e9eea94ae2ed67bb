//! One function's control-flow graph, with the blocks that it enters copied in.
//!
//! A node is an instruction. Nodes stand in text order, and each block and its handlers stand right
//! after their `enter`. So every cycle has an edge that leads backwards, and its target is a loop's
//! head.

mod build;
mod layout;
mod liveness;
mod switches;

use std::ops::Deref;
use std::sync::OnceLock;

pub use self::layout::{Layout, for_each_register, slot};
use super::program::{Program, Site};
use crate::ir::{BodyId, Instruction};
use crate::isa::{Control, Op};
use crate::parallel;
use crate::symbol::Symbol;

pub type NodeId = u32;

/// Stands for no node, scope or loop.
pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub body: BodyId,
    pub index: u32,
    pub site: Site,
    pub op: Op,
    /// The innermost `enter` whose handlers are in force, as an index into [`Cfg::scopes`].
    pub scope: u32,
    /// Where a jump leads, the two arms of an `if`, or where execution goes on after a block.
    pub targets: [NodeId; 2],
    /// If it is a loop's head, an index into [`Cfg::latches`].
    pub loop_index: u32,
    /// Whether paths can meet here.
    pub is_join: bool,
    /// A bit for each of the first 64 local slots whose value can still be read.
    pub live: u64,
}

/// One `enter`.
#[derive(Debug)]
pub struct Scope {
    pub parent: u32,
    /// How many scopes lie around it.
    pub depth: u32,
    /// Each block that a `catch` on the way to the `enter` names, with its first node.
    pub handlers: Vec<(Symbol, NodeId)>,
    /// Whether the entered block follows the `enter`. If not, it is unknown.
    pub has_block: bool,
    /// The node after the `enter` and its blocks.
    pub after: NodeId,
}

#[derive(Debug)]
pub struct Cfg {
    pub function: BodyId,
    pub nodes: Vec<Node>,
    pub scopes: Vec<Scope>,
    /// For each loop, the last node that jumps to its head.
    pub latches: Vec<NodeId>,
    /// The node that makes the deferred calls, if there can be any. It is no instruction.
    pub epilogue: Option<NodeId>,
    pub layout: Layout,
    /// An `enter` whose blocks were left out because of a limit.
    pub cut_short_at: Option<Site>,
    /// The branches on a register that only ever holds one literal. Their author may flip them.
    pub switches: Vec<NodeId>,
    /// For each node, the local slots that some path leaves filled, and those that all do.
    filled: OnceLock<Vec<(u64, u64)>>,
}

impl Cfg {
    #[inline]
    pub fn node(&self, node: NodeId) -> &Node {
        &self.nodes[node as usize]
    }

    #[inline]
    pub fn site(&self, node: NodeId) -> Site {
        self.node(node).site
    }

    #[inline(always)]
    pub fn instruction<'p>(&self, program: &Program<'p>, node: NodeId) -> Instruction<'p> {
        let Node { body, index, .. } = *self.node(node);
        program.module[body].code.at(index as usize)
    }

    /// Every node that is an instruction.
    pub fn node_ids(&self) -> std::ops::Range<NodeId> {
        0..self.epilogue.unwrap_or(self.nodes.len() as NodeId)
    }

    /// The scopes around a node, innermost first.
    pub fn scopes_around(&self, node: NodeId) -> impl Iterator<Item = &Scope> {
        let scope = |index: u32| self.scopes.get(index as usize);
        std::iter::successors(scope(self.node(node).scope), move |inner| scope(inner.parent))
    }

    /// The scope that an `enter` opens.
    pub fn entered(&self, node: NodeId) -> &Scope {
        &self.scopes[self.node(node).targets[0] as usize]
    }

    /// Where execution can go from a node. An `enter` counts as leading to its handlers.
    #[inline]
    pub fn successors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let (direct, handlers) = match self.node(node).op.row().control {
            Control::Next => ([node + 1, NONE], &[][..]),
            Control::Jump | Control::Exit => (self.node(node).targets, &[][..]),
            Control::Enter => {
                let scope = self.entered(node);
                ([if scope.has_block { node + 1 } else { scope.after }, NONE], &scope.handlers[..])
            }
        };
        let end = self.node_ids().end;
        direct.into_iter().chain(handlers.iter().map(|it| it.1)).filter(move |&next| next < end)
    }
}

/// A program with the graphs of its functions, each built when it is first needed.
#[derive(Debug)]
pub struct Graphs<'p> {
    program: Program<'p>,
    graphs: Vec<OnceLock<Box<Cfg>>>,
}

impl<'p> Graphs<'p> {
    pub fn new(program: Program<'p>) -> Self {
        Self { graphs: program.module.body_ids().map(|_| OnceLock::new()).collect(), program }
    }

    #[inline]
    pub fn cfg(&self, function: BodyId) -> &Cfg {
        self.graphs[function.index()]
            .get_or_init(|| Box::new(build::build(&self.program, function)))
    }
}

impl Drop for Graphs<'_> {
    fn drop(&mut self) {
        if self.is_large() {
            parallel::drop_elsewhere(std::mem::take(&mut self.graphs));
        }
    }
}

impl<'p> Deref for Graphs<'p> {
    type Target = Program<'p>;

    fn deref(&self) -> &Program<'p> {
        &self.program
    }
}
