//! Facts about the whole module that need no dataflow.

use rustc_hash::FxHashSet;

use super::World;
use crate::graph::Graph;
use crate::ir::{BodyId, BodyKind, Code, Instruction, Module, Operand, Origin, arity};
use crate::isa::{Op, OpSet};
use crate::symbol::Symbol;
use crate::types::Site;

/// How far before an `enter` its `try` may stand.
const MAX_TRY_DISTANCE: usize = 512;

pub(super) struct Program<'p> {
    pub module: &'p Module,
    pub world: World,
    /// Which bodies name which.
    pub uses: Graph,
    /// The same graph, turned round.
    pub users: Graph,
    /// Whether a block makes a call, so that a function can run while an exception is caught.
    pub calls_in_blocks: bool,
    /// Whether it uses the objects of 2017, so that it can never run on today's kernel. What it
    /// draws, and what its watchdogs get, may then be objects too.
    pub has_objects: bool,
    /// Whether a call through a value that we do not know can send a message that is waited for.
    pub values_can_send: bool,
    /// Every tag that some `catch` names.
    pub caught_tags: FxHashSet<Symbol>,
    /// The site of each body's first instruction.
    first_sites: Vec<u32>,
    used_ops: OpSet,
    arities: Vec<Option<u16>>,
    /// Whether each body can be called through a value.
    is_value: Vec<bool>,
    /// Whether each body makes a tail call, or is named in one.
    is_in_tail_call: Vec<bool>,
    /// The processes that can run each body. Empty if no process receives.
    runners: Vec<Runners>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Runners {
    None,
    /// Only those that start at this function.
    Only(Symbol),
    Any,
}

impl<'p> Program<'p> {
    pub fn new(module: &'p Module, world: World) -> Self {
        let uses = module.use_graph();
        let mut program = Self {
            module,
            world,
            users: uses.reversed(),
            uses,
            calls_in_blocks: false,
            has_objects: false,
            values_can_send: true,
            caught_tags: FxHashSet::default(),
            first_sites: Vec::new(),
            used_ops: OpSet::default(),
            arities: module.body_ids().map(|id| arity(module.name_of(id))).collect(),
            is_value: vec![false; module.bodies().len()],
            is_in_tail_call: vec![false; module.bodies().len()],
            runners: Vec::new(),
        };
        let mut sites = 0;
        for (id, body) in module.body_ids().zip(module.bodies()) {
            program.first_sites.push(sites);
            sites += body.code.len() as u32;
            program.used_ops.extend(body.code.used_ops());
            program.calls_in_blocks |= body.kind == BodyKind::Block && body.code.has(Op::Call);
            program.survey(id);
        }
        program.first_sites.push(sites);
        program.has_objects = Op::ALL.iter().any(|&op| op.opcode().is_none() && program.has(op));
        if program.has(Op::Receive) {
            program.runners = program.find_runners();
            program.values_can_send = program.can_any_value_send();
        }
        program
    }

    /// Notes the tags that a body catches, and the functions that it tail-calls or makes values of.
    fn survey(&mut self, id: BodyId) {
        const OPS: [Op; 5] = [Op::Catch, Op::Tailcall, Op::Function, Op::Closure, Op::Attach];
        let code = &self.module[id].code;
        if !OPS.iter().any(|&op| code.has(op)) {
            return;
        }
        for instruction in code.iter().filter(|instruction| OPS.contains(&instruction.op)) {
            let named = self.named_by(instruction).into_iter();
            match instruction.op {
                Op::Catch => self.caught_tags.extend(instruction.operands[0].symbol()),
                Op::Tailcall => {
                    named.chain([id]).for_each(|it| self.is_in_tail_call[it.index()] = true)
                }
                _ => named.for_each(|function| self.is_value[function.index()] = true),
            }
        }
    }

    pub fn has(&self, op: Op) -> bool {
        self.used_ops.contains(op)
    }

    pub fn arity(&self, body: BodyId) -> Option<u16> {
        self.arities[body.index()]
    }

    /// Whether a body brings its own registers, and does not run in a closure's or a function's.
    pub fn allocates(&self, body: BodyId) -> bool {
        self.module[body].kind != BodyKind::Block
            && self.module[body].code.ops().next() == Some(Op::AllocateRegisters)
    }

    /// Whether a tail call can make it use the same statics as another function.
    pub fn shares_statics(&self, body: BodyId) -> bool {
        self.is_in_tail_call[body.index()] || (self.has(Op::Tailcall) && self.is_value(body))
    }

    pub fn is_value(&self, body: BodyId) -> bool {
        self.is_value[body.index()]
    }

    /// The work that each function may cause beyond what its own size earns it. It shrinks as
    /// the module grows, which keeps the total linear.
    pub fn allowance(&self) -> usize {
        (2_000_000 / self.module.bodies().len()).max(200)
    }

    pub fn instruction_count(&self) -> usize {
        self.first_sites[self.module.bodies().len()] as usize
    }

    /// The body with this name, if the analyser may look inside it.
    pub fn analysable(&self, name: Symbol) -> Option<BodyId> {
        self.module
            .definition(name)
            .filter(|&id| matches!(self.module[id].origin, Origin::Source | Origin::Compiled))
    }

    /// The first body that an instruction names.
    pub fn named_by(&self, instruction: Instruction<'_>) -> Option<BodyId> {
        instruction.operands.iter().find_map(|operand| match operand {
            Operand::Name(name) => self.module.definition(*name),
            _ => None,
        })
    }

    #[inline]
    pub fn site(&self, body: BodyId, index: usize) -> Site {
        Site(self.first_sites[body.index()] + index as u32)
    }

    pub fn body_of(&self, site: Site) -> BodyId {
        BodyId(self.first_sites.partition_point(|&first| first <= site.0) as u32 - 1)
    }

    pub fn instruction(&self, site: Site) -> Instruction<'p> {
        let body = self.body_of(site);
        self.module[body].code.at((site.0 - self.first_sites[body.index()]) as usize)
    }

    /// The function at which every process that runs `body` starts, if there is just one.
    pub fn sole_runner(&self, body: BodyId) -> Option<Symbol> {
        match self.runners.get(body.index()) {
            Some(&Runners::Only(entry)) => Some(entry),
            _ => None,
        }
    }

    fn can_any_value_send(&self) -> bool {
        let module = self.module;
        let reached =
            self.uses.reachable(module.body_ids().filter(|&id| self.is_value(id)).map(|id| id.0));
        module
            .body_ids()
            .filter(|id| reached[id.index()])
            .any(|id| module[id].origin == Origin::Broken || module[id].code.has(Op::Send))
    }

    fn find_runners(&self) -> Vec<Runners> {
        let module = self.module;
        let entry = |id: BodyId| (id, Runners::Only(module[id].name));
        let spawns =
            |id: BodyId| module[id].code.iter().filter(|instruction| instruction.op == Op::Process);
        let mut pending: Vec<_> = self.world.main.map(entry).into_iter().collect();
        pending.extend(
            module.body_ids().flat_map(spawns).filter_map(|spawn| self.named_by(spawn)).map(entry),
        );
        pending
            .extend(module.body_ids().filter(|&id| self.is_value(id)).map(|id| (id, Runners::Any)));

        let mut runners = vec![Runners::None; module.bodies().len()];
        while let Some((body, runner)) = pending.pop() {
            let old = runners[body.index()];
            let new = if old == Runners::None || old == runner { runner } else { Runners::Any };
            if new != old {
                runners[body.index()] = new;
                let in_same_process =
                    module[body].code.iter().filter(|instruction| instruction.op != Op::Process);
                pending.extend(
                    in_same_process
                        .filter_map(|instruction| self.named_by(instruction))
                        .map(|used| (used, new)),
                );
            }
        }
        runners
    }
}

/// The tag and block of each `catch` that guards the `enter` at `index`, latest first. `None` if
/// they start too far back to look.
pub(super) fn handlers_of(
    code: &Code,
    index: usize,
) -> Option<impl Iterator<Item = (Symbol, Symbol)>> {
    let earliest = index.saturating_sub(MAX_TRY_DISTANCE);
    let start = (earliest..index)
        .rfind(|&index| code.at(index).op == Op::Try)
        .or((earliest == 0).then_some(0))?;
    Some((start..index).rev().map(|index| code.at(index)).filter_map(|instruction| {
        match (instruction.op, instruction.operands) {
            (Op::Catch, &[Operand::Literal(tag), Operand::Name(block)]) => Some((tag, block)),
            _ => None,
        }
    }))
}
