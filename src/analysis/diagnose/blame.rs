//! Chooses the instruction at which to report a fault.
//!
//! That is the one that fails, with two exceptions. A wrong argument is the caller's mistake, so it
//! is reported at the call that supplies it. And compiled code has no source, so a fault in it is
//! reported at the call that leads there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::origin::{self, Origin};
use super::reach::{Reaches, Way};
use crate::analysis::calls::{ActivationId, Solver};
use crate::analysis::cfg::{Cfg, NodeId};
use crate::analysis::domain::{Certainty, Path};
use crate::analysis::fault::{Fault, Problem, Subject, Tags};
use crate::analysis::program::Site;
use crate::diagnostic::closest;
use crate::ir::{Register, Set};
use crate::isa::Op;
use crate::types::Type;

/// A fault, as seen from the instruction that is blamed for it.
#[derive(Clone, Debug)]
pub struct Blamed<'a, 't> {
    pub fault: &'a Fault<'t>,
    /// The activation that has the fault.
    pub owner: ActivationId,
    pub fails_at: Site,
    pub activation: ActivationId,
    pub node: NodeId,
    pub site: Site,
    /// The path to the blamed instruction, as certain as the whole way to the fault is.
    pub path: Path,
    pub is_handled: bool,
    /// Whether the fault follows in every run from the blamed instruction on.
    pub is_inevitable: bool,
    /// The argument that is wrong, and whether it is only a part of it that is.
    pub argument: Option<(u16, bool)>,
    /// The activation that the blamed instruction calls, if it is not the one that fails.
    pub callee: Option<ActivationId>,
}

impl<'a, 't> Blamed<'a, 't> {
    pub fn in_place(solver: &Solver<'_, 't>, id: ActivationId, fault: &'a Fault<'t>) -> Self {
        let site = cfg_of(solver, id).site(fault.node);
        Self {
            fault,
            owner: id,
            fails_at: site,
            activation: id,
            node: fault.node,
            site,
            path: fault.path,
            is_handled: fault.is_handled,
            is_inevitable: true,
            argument: None,
            callee: None,
        }
    }

    /// The same fault, as seen from a caller.
    fn lifted(
        &self,
        solver: &Solver<'_, 't>,
        reaches: &Reaches,
        Way { caller, crossing, .. }: Way,
        argument: Option<(u16, bool)>,
    ) -> Self {
        let tag = self.fault.problem.tag();
        let is_handled = match cfg_of(solver, caller).instruction(solver.program, crossing.node).op
        {
            // That is up to whoever joins the process.
            Op::Process => !reaches.of(self.activation).unhandled.has(tag),
            _ => crossing.catches.has(tag),
        };
        Self {
            activation: caller,
            node: crossing.node,
            site: cfg_of(solver, caller).site(crossing.node),
            path: Path {
                certainty: crossing.path.certainty.then(self.path.certainty),
                is_recovering: crossing.path.is_recovering || self.path.is_recovering,
                trace: crossing.path.trace,
            },
            is_handled: self.is_handled || is_handled,
            is_inevitable: self.is_inevitable && self.path.certainty == Certainty::Always,
            argument,
            callee: Some(self.activation),
            ..*self
        }
    }

    /// The register whose value is wrong.
    pub fn register(&self, solver: &Solver<'_, 't>) -> Option<Register> {
        let operands = solver.program.instruction(self.site).operands;
        match (self.argument, &self.fault.problem) {
            (Some((slot, _)), _) | (_, &Problem::Undeclared { slot: Some(slot), .. }) => {
                Some(Register::direct(Set::Arguments, slot))
            }
            _ if self.callee.is_some() => None,
            (_, Problem::Undeclared { slot: None, .. }) => Some(Register::local(0)),
            (_, &Problem::Empty { packed: Some(index) }) => Some(Register::local(index)),
            (_, Problem::MissingField { .. }) => operands[1].register(),
            _ => operands[usize::from(self.fault.operand?)].register(),
        }
    }

    pub fn origin(&self, solver: &Solver<'_, 't>) -> Origin {
        let cfg = cfg_of(solver, self.activation);
        self.register(solver)
            .map_or(Origin::Unknown, |it| origin::of(solver, cfg, self.path.trace, self.node, it))
    }
}

pub fn cfg_of<'a>(solver: &Solver<'a, '_>, id: ActivationId) -> &'a Cfg {
    solver.program.cfg(solver.activations[id as usize].context.function)
}

/// The key that a struct has and that a missing one is most like.
pub fn meant_key<'t>(problem: &Problem<'t>) -> Option<&'t str> {
    let Problem::MissingField { key: Some(key), of } = *problem else { return None };
    let keys = of
        .record()?
        .fields()
        .filter_map(|it| if let Type::Atom(key) = it.0 { Some(key.text()) } else { None });
    closest(key.text(), keys)
}

/// Every fault that is reached, with the instruction to blame.
pub fn assign<'a, 't>(solver: &'a Solver<'_, 't>, reaches: &Reaches) -> Vec<Blamed<'a, 't>> {
    let mut by_site: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (id, activation) in (0..)
        .zip(&solver.activations)
        .filter(|it| it.1.is_suspect && reaches.of(it.0).unhandled != Tags::NONE)
    {
        // A loop can meet one fault in many rounds.
        let mut seen = FxHashSet::default();
        for fault in activation.faults() {
            let Path { certainty, is_recovering, .. } = fault.path;
            if seen.insert((
                fault.node,
                fault.operand,
                certainty.is_guess(),
                is_recovering,
                fault.is_handled,
                fault.problem.is_lint(),
            )) {
                let blamed = Blamed::in_place(solver, id, fault);
                by_site.entry((blamed.site, fault.operand)).or_default().push(blamed);
            }
        }
    }
    let mut groups: Vec<_> = by_site.into_iter().collect();
    groups.sort_unstable_by_key(|it| it.0);
    let mut all = Vec::new();
    for ((site, _), faults) in groups {
        let mut seen = FxHashSet::default();
        let lifted: Vec<_> = faults
            .iter()
            .flat_map(|it| to_suppliers(solver, reaches, it.clone(), &mut seen))
            .collect();
        // If the instruction works for no caller, it is more likely wrong itself than all of them.
        let is_lone_caller = lifted
            .iter()
            .all(|it| it.site == lifted[0].site && matches!(it.argument, Some((_, false))))
            && faults.iter().all(|it| meant_key(&it.fault.problem).is_none());
        let blamed =
            if solver.shared.coverage.is_passed(site) || is_lone_caller { lifted } else { faults };
        all.extend(blamed.into_iter().filter_map(|it| to_source(solver, reaches, it)));
    }
    all
}

/// Lifts a fault to each call that supplies the wrong value. One that is no argument stays.
fn to_suppliers<'a, 't>(
    solver: &Solver<'_, 't>,
    reaches: &Reaches,
    fault: Blamed<'a, 't>,
    seen: &mut FxHashSet<(ActivationId, u16, [bool; 3])>,
) -> Vec<Blamed<'a, 't>> {
    let is_about_type = matches!(
        fault.fault.problem,
        Problem::Mismatch { subject: Subject::Value | Subject::Pointer, .. }
            | Problem::MissingField { key: Some(_), .. }
    );
    if !is_about_type || fault.path.certainty.is_guess() {
        return vec![fault];
    }
    let (mut pending, mut suppliers) = (vec![fault], Vec::new());
    while let Some(blamed) = pending.pop() {
        let reach = reaches.of(blamed.activation);
        let is_plain_call = |way: &Way| {
            let cfg = cfg_of(solver, way.caller);
            let op = cfg.instruction(solver.program, way.crossing.node).op;
            Some(way.crossing.node) != cfg.epilogue
                && matches!(op, Op::Call | Op::Tailcall | Op::Process)
        };
        let calls = || reach.ways.iter().filter(|way| !way.is_join);
        match blamed.origin(solver) {
            // A call that passes on a part of an argument, and never works, has picked the wrong part.
            Origin::Parameter { is_part: true, .. }
                if blamed.callee.is_some() && !solver.shared.coverage.is_passed(blamed.site) =>
            {
                suppliers.push(blamed)
            }
            Origin::Parameter { slot, is_part, used_at: None }
                if !reach.is_root && calls().all(is_plain_call) =>
            {
                let argument = Some((slot, is_part || blamed.argument.is_some_and(|it| it.1)));
                // A way that weighs less must not hide one that weighs more.
                let Path { certainty, is_recovering, .. } = blamed.path;
                let weight = [certainty.is_guess(), is_recovering, blamed.is_handled];
                if seen.insert((blamed.activation, slot, weight)) {
                    pending
                        .extend(calls().map(|&way| blamed.lifted(solver, reaches, way, argument)));
                }
            }
            _ => suppliers.push(blamed),
        }
    }
    suppliers
}

/// Lifts a fault out of compiled code.
fn to_source<'a, 't>(
    solver: &Solver<'_, 't>,
    reaches: &Reaches,
    mut blamed: Blamed<'a, 't>,
) -> Option<Blamed<'a, 't>> {
    let mut chain = reaches.chain(blamed.activation);
    while !solver.program.is_source(solver.program.body_of(blamed.site)) {
        blamed = blamed.lifted(
            solver,
            reaches,
            chain.next().filter(|_| !blamed.fault.problem.is_lint())?,
            None,
        );
    }
    Some(blamed)
}
