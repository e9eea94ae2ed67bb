//! The steps that lead to a fault, as far as they matter.

use super::blame::{Blamed, cfg_of};
use super::origin::Origin;
use super::reach::Reaches;
use crate::analysis::calls::{ActivationId, Solver};
use crate::analysis::cfg::NodeId;
use crate::analysis::domain::{Step, StepKind, Trace};
use crate::diagnostic::Label;
use crate::isa::Op;

/// How many branches and how many calls a witness shows, counted back from the fault.
const BRANCHES: usize = 4;
const CALLS: usize = 3;

/// The witness, first step first.
///
/// Branches matter if some other path gets past the instruction, and only from where the value was
/// made. Calls matter if the value came from outside the function.
pub fn of<'t>(
    solver: &Solver<'_, 't>,
    reaches: Option<&Reaches>,
    blamed: &Blamed<'_, 't>,
    origin: Origin,
) -> Vec<Label> {
    let coverage = &solver.shared.coverage;
    let mut labels = Vec::new();
    if blamed.callee.is_some() && !blamed.is_inevitable {
        labels.extend(branches(
            solver,
            blamed.owner,
            blamed.fault.path.trace,
            blamed.fault.node,
            None,
        ));
    }
    let made_at =
        if let Origin::Made(node) | Origin::Emptied(node) = origin { Some(node) } else { None };
    let is_path_dependent = coverage.is_passed(blamed.site);
    if is_path_dependent {
        labels.extend(branches(solver, blamed.activation, blamed.path.trace, blamed.node, made_at));
    }
    let is_own_register = blamed.register(solver).is_none_or(|it| it.set == crate::ir::Set::Local);
    let is_closure = cfg_of(solver, blamed.activation).layout.has_closure();
    let is_from_outside = match origin {
        Origin::Parameter { .. } => true,
        Origin::Untouched => is_closure || !is_own_register,
        Origin::Made(_) | Origin::Emptied(_) | Origin::Unknown => false,
    };
    let chain = reaches.into_iter().flat_map(|it| it.chain(blamed.activation));
    for way in chain.take(if is_from_outside || is_path_dependent { CALLS } else { 0 }) {
        let cfg = cfg_of(solver, way.caller);
        let callee = cfg.instruction(solver.program, way.crossing.node);
        let text = match callee.op {
            _ if Some(way.crossing.node) == cfg.epilogue => {
                "the function ends, and makes its deferred calls"
            }
            Op::Process => "this starts the process",
            Op::Join => "this joins the process",
            Op::Call | Op::Tailcall => "this call leads there",
            _ => "this throws, and the watchdog takes over",
        };
        labels.push(Label { span: callee.span, text: text.into() });
    }
    labels.retain(|label| !label.span.is_empty());
    labels.reverse();
    labels
}

/// The last branches and throws of a path, the last one first. The steps of a loop are shown once.
fn branches(
    solver: &Solver<'_, '_>,
    id: ActivationId,
    trace: Trace,
    node: NodeId,
    since: Option<NodeId>,
) -> Vec<Label> {
    let (cfg, traces) = (cfg_of(solver, id), &solver.shared.traces);
    let (mut shown, mut end): (Vec<(Step, usize)>, _) = (Vec::new(), node);
    let mut steps = traces.steps(trace).enumerate().peekable();
    let mut is_past_origin = false;
    while let Some((age, step)) = steps.next().filter(|_| shown.len() < BRANCHES) {
        // The branch that chose the instruction which made the value is the last one that matters.
        is_past_origin |= since.is_some_and(|made| (step.to..end).contains(&made));
        end = step.from + 1;
        let is_round = step.to <= step.from && Some(step.to) != cfg.epilogue;
        if (step.kind != StepKind::Jump || is_round)
            && shown.iter().all(|known| known.0.from != step.from)
        {
            shown.push((step, age));
            if is_past_origin {
                break;
            }
        }
        if age > crate::limits::LOOKAHEAD || steps.peek().is_none() {
            break;
        }
    }
    let label = |(step, age): (Step, usize)| {
        let round = || {
            1 + traces
                .steps(trace)
                .skip(age)
                .filter(|it| it.to == step.to && it.to <= it.from)
                .count()
        };
        let text = match step.kind {
            StepKind::Throw => "this throws, and the handler takes over".into(),
            _ if step.to <= step.from => format!("this starts round {} of the loop", round()),
            StepKind::Branch { is_taken } => format!("the condition is {is_taken}"),
            StepKind::Jump => "this jump is taken".into(),
        };
        Label { span: cfg.instruction(solver.program, step.from).span, text }
    };
    shown.into_iter().map(label).collect()
}
