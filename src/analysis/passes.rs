//! The order of work. This is the only code that chooses how precisely a pass starts.
//!
//! 1. The program is followed from main. Functions that main cannot reach are followed from a
//!    call with any arguments.
//! 2. If that leaves a fault possible, what leads to it is followed again with more paths kept apart.
//! 3. Each function with code that no path has reached, or with a switch, is swept on its own.

use std::mem;

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use super::calls::{Follows, Plan, Solver};
use super::cfg::Graphs;
use super::diagnose::{self, Judged, Root, Verdict};
use super::events::{Coverage, Detail, Notes};
use super::signatures::Signatures;
use super::{declarations, roots};
use crate::ir::{BodyId, BodyKind};
use crate::isa::Op;
use crate::limits::Precision;
use crate::parallel;
use crate::source::Sources;
use crate::types::Types;

/// The fewest functions that are worth a thread of their own in a sweep.
const SWEEP_SHARE: usize = 512;
/// The most shares of a sweep. Each has tables as large as the program.
const SWEEP_SHARES: usize = 4;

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
            self.follow(Vec::from_iter(main).as_slice(), notes);
        let live: Vec<_> = program.module.body_ids().filter(|id| is_live[id.index()]).collect();
        judged.extend(self.sweep_all(&live, &coverage));

        // They are judged apart from the rest, so that they change no verdict of a run from main.
        let others = self.other_roots(&is_live);
        if !others.is_empty() {
            let Followed { judged: mut more, coverage, .. } = self.follow(&others, Detail::None);
            more.extend(self.sweep_all(&others, &coverage));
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
    fn follow(&self, roots: &[BodyId], notes: Detail) -> Followed<'t> {
        let (precision, follows) = (Precision::USUAL, Follows::All);
        let mut solver = self.solver(Plan { precision, follows, notes, keeps_states: false });
        let mut judged = self.judge_roots(&mut solver, roots);
        let (coverage, notes) =
            (solver.shared.coverage.clone(), mem::take(&mut solver.shared.notes));

        let is_undecided = |it: &Judged| it.verdict == Verdict::Possible;
        let undecided: FxHashSet<_> =
            judged.iter().filter(|it| is_undecided(it)).map(|it| it.fails_at).collect();
        if !undecided.is_empty() {
            let bodies = undecided.iter().map(|&site| self.program.body_of(site));
            let is_in_doubt = self.program.leading_to(bodies);
            let roots: Vec<_> =
                roots.iter().copied().filter(|id| is_in_doubt[id.index()]).collect();
            solver.refine(Precision::CAREFUL, &is_in_doubt);
            let second = self.judge_roots(&mut solver, &roots);
            if second.iter().all(|it| it.verdict != Verdict::Unchecked) {
                judged.retain(|it| !is_undecided(it));
                judged.extend(second.into_iter().filter(|it| undecided.contains(&it.fails_at)));
            }
        }
        Followed { judged, coverage, notes }
    }

    fn judge_roots(&self, solver: &mut Solver<'a, 't>, functions: &[BodyId]) -> Vec<Judged> {
        let roots = self.solve_roots(solver, functions);
        diagnose::judge(solver, &roots, self.sources)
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

    /// Looks at some functions, each by itself, for faults where no path has been and behind switches.
    fn sweep(&self, functions: &[BodyId], covered: &Coverage) -> Vec<Judged> {
        let plan = Plan {
            precision: Precision::TYPES,
            follows: Follows::None,
            notes: Detail::None,
            keeps_states: false,
        };
        let (mut judged, mut solver) = (Vec::new(), None);
        for &function in functions.iter().filter(|&&it| needs_sweep(self.program, it, covered)) {
            let (solver, cfg) =
                (solver.get_or_insert_with(|| self.solver(plan)), self.program.cfg(function));
            solver.switches = &cfg.switches;
            let id = self.solve_root(solver, function);
            judged.extend(diagnose::judge_sweep(solver, id, covered, self.sources));
            solver.shared.coverage.forget(cfg.node_ids().map(|node| cfg.site(node)));
            solver.forget();
        }
        judged
    }

    /// Sweeps many functions in parallel. Types cannot be shared, so each share has its own.
    fn sweep_all(&self, functions: &[BodyId], covered: &Coverage) -> Vec<Judged> {
        let Self { program, sources, .. } = *self;
        if functions.len() <= SWEEP_SHARE {
            return self.sweep(functions, covered);
        }
        let shares = functions.chunks(functions.len().div_ceil(SWEEP_SHARES).max(SWEEP_SHARE));
        let judged = parallel::map(shares.collect(), |functions| {
            let arena = Bump::new();
            let types = Types::new(&arena);
            let signatures = declarations::read(program, sources, &types, &mut Vec::new());
            Passes { program, sources, types: &types, signatures: &signatures }
                .sweep(functions, covered)
        });
        judged.into_iter().flatten().collect()
    }
}

/// A block is swept with the functions that enter it.
fn needs_sweep(program: &Graphs<'_>, function: BodyId, covered: &Coverage) -> bool {
    let is_checked = program.is_source(function) && program.is_analysable(function);
    if !is_checked || program.module[function].kind == BodyKind::Block {
        return false;
    }
    let cfg = program.cfg(function);
    if cfg.scopes.is_empty() && program.sites(function).all(|site| covered.is_reached(site)) {
        return !cfg.switches.is_empty();
    }
    let is_missed = |node| !covered.is_reached(cfg.site(node)) && !is_padding(cfg.node(node).op);
    !cfg.switches.is_empty() || cfg.node_ids().any(is_missed)
}

/// Viua's own assembler demands these at the end of a body, whatever precedes them.
pub fn is_padding(op: Op) -> bool {
    matches!(op, Op::Return | Op::Leave | Op::Izero | Op::Nop | Op::Jump)
}
