//! From faults to findings: the verdict, the place to blame, the witness and the words.
//!
//! A [`Fault`] says that an instruction fails in every run that one state stands for. It is *proved*
//! if some run reaches that state, or if no state gets past the instruction.

mod advice;
mod blame;
mod origin;
mod reach;
mod witness;
mod wording;

use rustc_hash::{FxHashMap, FxHashSet};

use self::blame::Blamed;
use self::reach::Reaches;
pub use self::reach::Root;
use self::wording::Wording;
use super::calls::{ActivationId, Limit, Shortfall, Solver};
use super::domain::{Certainty, Doubt};
use super::events::Coverage;
use super::fault::{Fault, Problem};
use super::program::{Program, Site};
use super::transfer::{Cause, Ending};
use crate::diagnostic::{Finding, Rule, Severity};
use crate::ir::BodyKind;
use crate::source::Sources;
use crate::types::Type;

/// The gravest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Proved,
    /// A handler or a watchdog takes the exception.
    Handled,
    /// It is neither proved nor ruled out.
    Possible,
    /// No run of the program as it stands gets there, but a small change would make one.
    Dormant,
    /// It is no fault.
    Lint,
    /// A limit left something unchecked.
    Unchecked,
}

#[derive(Debug)]
pub struct Judged {
    pub verdict: Verdict,
    /// The instruction that is blamed.
    pub site: Site,
    /// The instruction that fails.
    pub fails_at: Site,
    /// Findings that have a key in common are about one mistake.
    keys: [Key; 2],
    finding: Finding,
}

/// A rule, an instruction, and which of the instruction's parts is meant.
type Key = (Rule, Site, Option<u32>);

impl Judged {
    fn lint(verdict: Verdict, site: Site, finding: Finding) -> Self {
        Self { verdict, site, fails_at: site, keys: [(finding.rule, site, None); 2], finding }
    }
}

/// The gravest finding for each mistake.
pub fn findings(program: &Program<'_>, mut judged: Vec<Judged>) -> Vec<Finding> {
    // By name, so that the order of the functions in the source does not matter.
    judged.sort_by_cached_key(|it| {
        let body = program.body_of(it.site);
        let place = (program.module[body].kind == BodyKind::Block, program.module.name_of(body));
        (it.verdict, place, it.site, it.finding.witness.len())
    });
    let mut seen = FxHashSet::default();
    judged.retain(|it| {
        it.keys.iter().all(|key| !seen.contains(key)) && {
            seen.extend(it.keys);
            true
        }
    });
    judged.into_iter().map(|it| it.finding).collect()
}

/// Judges the faults of every activation that the roots lead to.
pub fn judge(solver: &mut Solver<'_, '_>, roots: &[Root], sources: &Sources) -> Vec<Judged> {
    let mut judged = shortfalls(solver);
    let solver = &*solver;
    judged.extend(uncaught_throws(solver, roots));
    if solver.activations.iter().all(|activation| activation.faults().is_empty()) {
        return judged;
    }
    let reaches = Reaches::new(solver, roots);
    let blamed = blame::assign(solver, &reaches);
    let lints = blamed.iter().filter(|it| it.fault.problem.is_lint() && !it.path.is_recovering);
    let linted: FxHashSet<_> = lints.map(|it| it.fails_at).collect();
    let mut verdicts: Vec<_> = blamed
        .into_iter()
        .filter_map(|it| Some((verdict(solver, &reaches, &linted, &it)?, it)))
        .collect();

    // A fault after another is one only if that is, and a wait can be in vain because of either.
    let is_wait = |it: &Blamed<'_, '_>| matches!(it.fault.problem, Problem::NothingSent { .. });
    let has_error = verdicts
        .iter()
        .any(|(verdict, it)| *verdict == Verdict::Proved && !it.path.is_recovering && !is_wait(it));
    verdicts.retain(
        |(_, it)| if is_wait(it) { !has_error } else { has_error || !it.path.is_recovering },
    );

    // Only the gravest and most direct way to each fault is put into words.
    let mut best: FxHashMap<_, (Verdict, Blamed<'_, '_>)> = FxHashMap::default();
    for (verdict, blamed) in verdicts {
        let key = (
            blamed.site,
            blamed.argument,
            blamed.fault.operand,
            wording::rule(&blamed.fault.problem),
        );
        let rank = |verdict, it: &Blamed<'_, '_>| {
            (verdict, it.path.is_recovering, it.path.certainty.is_guess())
        };
        if best.get(&key).is_none_or(|known| rank(verdict, &blamed) < rank(known.0, &known.1)) {
            best.insert(key, (verdict, blamed));
        }
    }
    let wording = Wording { solver, sources, reaches: Some(&reaches) };
    let mut worded: Vec<_> =
        best.into_values().map(|(verdict, blamed)| wording.judged(verdict, &blamed)).collect();
    worded.sort_by_key(|it| it.keys);
    judged.append(&mut worded);
    judged
}

/// A state gets past each site in `linted`, though the coverage does not say so.
fn verdict(
    solver: &Solver<'_, '_>,
    reaches: &Reaches,
    linted: &FxHashSet<Site>,
    blamed: &Blamed<'_, '_>,
) -> Option<Verdict> {
    let (problem, path, reach) =
        (&blamed.fault.problem, blamed.path, reaches.of(blamed.activation));
    if problem.is_lint() {
        let is_rule = !solver.shared.coverage.is_passed(blamed.site);
        return (is_rule && !path.is_recovering).then_some(Verdict::Lint);
    }
    let tag = problem.tag();
    if blamed.is_handled || !reach.unhandled.has(tag) {
        return (!problem.is_ordinary_exception() && !path.is_recovering)
            .then_some(Verdict::Handled);
    }
    let coverage = &solver.shared.coverage;
    let is_never_passed = |site| !coverage.is_passed_by_like(site, path) && !linted.contains(&site);
    let always_fails = is_never_passed(blamed.fails_at)
        || path.certainty == Certainty::Always && reach.doomed.has(tag)
        || blamed.is_inevitable && is_never_passed(blamed.site);
    let is_reached = !path.certainty.is_guess() && reach.really_unhandled.has(tag);
    match problem {
        Problem::NothingSent { .. } => is_never_passed(blamed.fails_at).then_some(Verdict::Proved),
        _ if path.is_recovering => (always_fails || is_reached && !coverage.is_passed(blamed.site))
            .then_some(Verdict::Proved),
        _ => Some(if always_fails || is_reached { Verdict::Proved } else { Verdict::Possible }),
    }
}

/// Judges the faults of a function that was analysed by itself. `covered` is of the whole program.
pub fn judge_sweep(
    solver: &mut Solver<'_, '_>,
    id: ActivationId,
    covered: &Coverage,
    sources: &Sources,
) -> Vec<Judged> {
    let mut judged = shortfalls(solver);
    let (solver, faults) = (&*solver, solver.activations[id as usize].faults());
    let is_switched =
        |fault: &Fault<'_>| matches!(fault.path.certainty, Certainty::Guess(Doubt::Switch, _));
    let unswitched: FxHashSet<_> =
        faults.iter().filter(|it| !is_switched(it)).map(|it| it.node).collect();
    let mut seen = FxHashSet::default();
    for fault in faults.iter().filter(|it| !it.path.is_recovering) {
        let blamed = Blamed::in_place(solver, id, fault);
        let always_fails =
            !covered.is_reached(blamed.site) && !solver.shared.coverage.is_passed(blamed.site);
        let verdict = match fault.problem {
            Problem::NothingSent { .. } => continue,

            ref problem if problem.is_lint() && always_fails => Verdict::Lint,
            ref problem
                if problem.is_lint() || fault.is_handled && problem.is_ordinary_exception() =>
            {
                continue;
            }
            ref problem if always_fails && problem.is_structural() && !fault.is_handled => {
                Verdict::Proved
            }
            _ if always_fails || !unswitched.contains(&fault.node) => Verdict::Dormant,
            _ => continue,
        };
        if seen.insert((fault.node, fault.operand)) {
            judged.push(Wording { solver, sources, reaches: None }.judged(verdict, &blamed));
        }
    }
    judged
}

/// Says where limits were met. Nothing that was left unchecked can be said to fail always.
fn shortfalls(solver: &mut Solver<'_, '_>) -> Vec<Judged> {
    let (program, mut shortfalls) = (solver.program, std::mem::take(&mut solver.shortfalls));
    if shortfalls.is_empty() {
        return Vec::new();
    }
    shortfalls.sort_unstable();
    shortfalls.dedup_by_key(|it| it.site);
    let is_unchecked = program.uses.reachable(shortfalls.iter().map(|it| it.function.0));
    let unchecked = program.module.body_ids().filter(|id| is_unchecked[id.index()]);
    unchecked
        .flat_map(|id| program.sites(id))
        .for_each(|site| solver.shared.coverage.pass(site, false));
    let judge = |Shortfall { site, function, limit }| {
        let name = program.module.name_of(function);
        let (message, help) = match limit {
            Limit::Steps => (
                format!("`{name}` is checked only up to here: it has too many paths"),
                "split the function",
            ),
            Limit::Contexts => (
                format!("this call is not checked: `{name}` is called in too many different ways"),
                "pass it fewer different shapes, or split it",
            ),
            Limit::Cells => (
                format!("this call is not checked: `{name}` is given too many pointers"),
                "pass a pointer to one container instead",
            ),
            Limit::Blocks => (
                format!(
                    "a block of `{name}` is not checked here: there are too many within each other"
                ),
                "move some blocks into functions",
            ),
            Limit::MessageRounds => (
                format!("the messages that `{name}` leads to are checked only in part"),
                "use fewer kinds of message",
            ),
        };
        let finding =
            Finding::new(Rule::AnalysisIncomplete, program.instruction(site).span, message);
        Judged::lint(Verdict::Unchecked, site, finding.help(help))
    };
    shortfalls
        .into_iter()
        .filter(|it| program.is_source(program.body_of(it.site)))
        .map(judge)
        .collect()
}

/// The `throw`s that end every run of main, or of a process that nothing joins. One behind a test
/// of the input is a guard, and is meant.
fn uncaught_throws(solver: &Solver<'_, '_>, roots: &[Root]) -> Vec<Judged> {
    let (program, activations) = (solver.program, &solver.activations);
    let is_main =
        |id: &ActivationId| program.world.main == Some(activations[*id as usize].context.function);
    let mut ends: Vec<_> = roots.iter().map(|root| root.id).filter(is_main).collect();
    if ends.is_empty() || program.world.is_open {
        return Vec::new();
    }
    let joined: FxHashSet<_> =
        activations.iter().flat_map(|it| it.joins()).map(|it| it.1).collect();
    let spawns = activations
        .iter()
        .flat_map(|it| it.calls())
        .filter(|it| it.process.is_some_and(|id| !joined.contains(&id)));
    ends.extend(spawns.map(|edge| edge.callee));
    let mut judged = Vec::new();
    for exit in ends.into_iter().flat_map(|id| activations[id as usize].exits) {
        let (path, site) = (exit.state.path, exit.site);
        if exit.ending == Ending::Throw(Cause::Explicit)
            && path.certainty == Certainty::Always
            && !path.is_recovering
            && program.is_source(program.body_of(site))
            && let Some((Type::Atom(tag), _)) =
                exit.state.unpack()[super::cfg::slot::HAND].exception()
        {
            let (tag, span) = (tag.text().escape_debug(), program.instruction(site).span);
            let finding = Finding::new(
                Rule::UncaughtThrow,
                span,
                format!("nothing catches this `{tag}`, so it ends the process"),
            );
            let help = format!(
                "unless that is the aim, add `catch \"{tag}\"` around it or around a call that leads here"
            );
            judged.push(Judged::lint(Verdict::Lint, site, finding.help(help)));
        }
    }
    judged
}

impl Verdict {
    fn severity(self) -> Severity {
        if self == Self::Proved { Severity::Error } else { Severity::Warning }
    }
}
