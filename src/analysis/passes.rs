//! The order of work. This is the only code that chooses how precisely to analyse.
//!
//! 1. The program is followed from main. Functions that main cannot reach are followed from a
//!    call with any arguments.
//! 2. If that leaves a fault possible, it is done again with more paths kept apart.
//! 3. Each function with code that no path has reached, or with a switch, is swept on its own.

use rustc_hash::FxHashSet;

use super::calls::{Follows, Plan, Solver};
use super::cfg::{Cfg, Graphs, NodeId, for_each_register};
use super::diagnose::{self, Judged, Root, Verdict};
use super::events::{Coverage, Detail, Notes};
use super::roots;
use super::signatures::Signatures;
use crate::ir::{BodyId, BodyKind, Set};
use crate::isa::{Op, Role};
use crate::limits::{self, Precision};
use crate::source::Sources;
use crate::types::Types;

#[derive(Clone, Copy)]
pub struct Passes<'a, 't> {
    pub program: &'a Graphs<'a>,
    pub sources: &'a Sources,
    pub types: &'a Types<'t>,
    pub signatures: &'a Signatures<'t>,
}

/// What following a set of roots has shown.
pub struct Followed<'t> {
    pub judged: Vec<Judged>,
    pub coverage: Coverage,
    pub notes: Notes<'t>,
}

impl<'a, 't> Passes<'a, 't> {
    pub fn solver(&self, plan: Plan) -> Solver<'a, 't> {
        Solver::new(self.program, self.types, self.signatures, plan)
    }

    /// Judges every function. The notes are of the paths from main.
    pub fn check(&self, notes: Detail) -> (Vec<Judged>, Notes<'t>) {
        let program = self.program;
        let is_live = program.uses.reachable(program.world.main.map(|main| main.0));
        let main = program.world.main.filter(|&main| program.is_analysable(main));
        let Followed { mut judged, coverage, notes } =
            self.follow_well(Vec::from_iter(main).as_slice(), notes);
        let live = program.module.body_ids().filter(|id| is_live[id.index()]);
        judged.extend(self.sweep(live, &coverage));

        // They are judged apart from the rest, so that they change no verdict of a run from main.
        let others = self.other_roots(&is_live);
        if !others.is_empty() {
            let Followed { judged: mut more, coverage, .. } =
                self.follow_well(&others, Detail::None);
            more.extend(self.sweep(others.into_iter(), &coverage));
            judged.extend(more.into_iter().filter(|it| !is_live[program.body_of(it.site).index()]));
        }
        (judged, notes)
    }

    /// The bodies that main cannot reach, callees first. A block is one only if nothing enters it.
    pub fn other_roots(&self, is_live: &[bool]) -> Vec<BodyId> {
        let (program, module) = (self.program, self.program.module);
        let mut is_entered = vec![false; is_live.len()];
        for id in module.body_ids() {
            program
                .uses
                .successors(id.0)
                .iter()
                .filter(|&&it| it != id.0)
                .for_each(|&it| is_entered[it as usize] = true);
        }
        let all = program.components.iter().flatten().map(|&id| BodyId(id));
        let is_root = |id: BodyId| module[id].kind != BodyKind::Block || !is_entered[id.index()];
        all.filter(|&id| {
            !is_live[id.index()]
                && program.is_source(id)
                && program.is_analysable(id)
                && is_root(id)
        })
        .collect()
    }

    /// Follows some roots, and again more carefully if that leaves a fault undecided.
    fn follow_well(&self, roots: &[BodyId], notes: Detail) -> Followed<'t> {
        let mut first = self.follow(roots, Precision::USUAL, notes);
        let is_undecided = |it: &Judged| it.verdict == Verdict::Possible;
        let undecided: FxHashSet<_> =
            first.judged.iter().filter(|it| is_undecided(it)).map(|it| it.fails_at).collect();
        if !undecided.is_empty() {
            let second = self.follow(roots, Precision::CAREFUL, Detail::None).judged;
            if second.iter().all(|it| it.verdict != Verdict::Unchecked) {
                first.judged.retain(|it| !is_undecided(it));
                first
                    .judged
                    .extend(second.into_iter().filter(|it| undecided.contains(&it.fails_at)));
            }
        }
        first
    }

    fn follow(&self, functions: &[BodyId], precision: Precision, notes: Detail) -> Followed<'t> {
        let mut solver =
            self.solver(Plan { precision, follows: Follows::All, notes, keeps_states: false });
        let roots = self.solve_roots(&mut solver, functions);
        let judged = diagnose::judge(&mut solver, &roots, self.sources);
        Followed { judged, coverage: solver.shared.coverage, notes: solver.shared.notes }
    }

    pub fn solve_roots(&self, solver: &mut Solver<'a, 't>, functions: &[BodyId]) -> Vec<Root> {
        let world = self.program.world;
        let solve = |&function: &BodyId| {
            let is_real = world.is_open || world.main == Some(function);
            Root { id: self.solve_root(solver, function), is_real }
        };
        functions.iter().map(solve).collect()
    }

    fn solve_root(
        &self,
        solver: &mut Solver<'a, 't>,
        function: BodyId,
    ) -> super::calls::ActivationId {
        let Self { program, types, signatures, .. } = *self;
        let (context, state) = match program.world.main == Some(function) {
            true => roots::main(program, types, function),
            false => roots::any_call(program, types, signatures, function),
        };
        solver.solve(context, &state)
    }

    /// Looks at each function by itself, for faults where no path has been and behind switches.
    fn sweep(&self, functions: impl Iterator<Item = BodyId>, covered: &Coverage) -> Vec<Judged> {
        let (program, mut judged, mut solver) = (self.program, Vec::new(), None);
        let is_checked = |&id: &BodyId| program.is_source(id) && program.is_analysable(id);
        for function in functions.filter(is_checked) {
            // A block is swept with the functions that enter it.
            if program.module[function].kind == BodyKind::Block {
                continue;
            }
            let cfg = program.cfg(function);
            let is_missed =
                |node| !covered.is_reached(cfg.site(node)) && !is_padding(cfg.node(node).op);
            let switches = switches(program, cfg);
            if switches.is_empty() && !cfg.node_ids().any(is_missed) {
                continue;
            }
            let plan = Plan {
                precision: Precision::TYPES,
                follows: Follows::None,
                notes: Detail::None,
                keeps_states: false,
            };
            let solver = solver.get_or_insert_with(|| self.solver(plan));
            solver.switches = switches;
            let id = self.solve_root(solver, function);
            judged.extend(diagnose::judge_sweep(solver, id, covered, self.sources));
            solver.shared.coverage.forget(cfg.node_ids().map(|node| cfg.site(node)));
            solver.forget();
        }
        judged
    }
}

/// Viua's own assembler demands these at the end of a body, whatever precedes them.
pub fn is_padding(op: Op) -> bool {
    matches!(op, Op::Return | Op::Leave | Op::Izero | Op::Nop | Op::Jump)
}

/// The branches on a register that only ever holds one literal. Their author may flip them.
fn switches(program: &Graphs<'_>, cfg: &Cfg) -> Vec<NodeId> {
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
        !matches!(earlier.op, Op::Izero | Op::Integer)
            && earlier.described().next().is_some_and(|(param, target)| {
                param.role == Role::Write && target.register() == tested(node)
            })
    };
    if !cfg.node_ids().any(|it| cfg.node(it).op == Op::If && (it == 0 || !is_computed(it))) {
        return switches;
    }
    // For each local register: how many literals are stored in it, and whether anything else is.
    let mut stores = vec![(0u32, false); cfg.layout.is_named.len()];
    for node in cfg.node_ids() {
        let instruction = cfg.instruction(program, node);
        let is_literal = matches!(instruction.op, Op::Izero | Op::Integer);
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
