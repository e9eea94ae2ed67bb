//! Findings that the graphs alone give, with no abstract state.

mod kernel;
mod unused;

use rustc_hash::FxHashSet;

use super::cfg::{Cfg, Graphs, NodeId};
use crate::diagnostic::{Finding, Rule};
use crate::ir::{BodyKind, Instruction, Module, Origin};
use crate::limits;
use crate::source::{Sources, Span};

/// One function to look at.
#[derive(Clone, Copy)]
struct Function<'a> {
    program: &'a Graphs<'a>,
    sources: &'a Sources,
    cfg: &'a Cfg,
}

pub fn check(program: &Graphs<'_>, sources: &Sources) -> Vec<Finding> {
    let (module, mut findings) = (program.module, Vec::new());
    for id in module
        .body_ids()
        .filter(|&id| module[id].origin == Origin::Source && module[id].kind != BodyKind::Block)
    {
        if program.is_analysable(id) {
            let function = Function { program, sources, cfg: program.cfg(id) };
            unused::check(function, &mut findings);
            kernel::check(function, &mut findings);
        }
    }
    unused::functions(program, &mut findings);
    // A block that two functions enter is looked at twice.
    let mut seen = FxHashSet::default();
    findings
        .retain(|finding| !finding.span.is_empty() && seen.insert((finding.span, finding.rule)));
    findings
}

/// Drops what goes unused in a function with an error, as the mistake is most often why.
pub fn drop_consequences(module: &Module, errors: &[Span], findings: &mut Vec<Finding>) {
    if errors.is_empty() {
        return;
    }
    let mut errors = errors.to_vec();
    errors.sort_unstable();
    let has_error = |body: &Span| {
        errors
            .get(errors.partition_point(|it| it.start < body.start))
            .is_some_and(|it| it.start < body.end)
    };
    let mut faulty: Vec<_> = module
        .bodies()
        .iter()
        .filter(|it| it.kind != BodyKind::Block)
        .map(|it| it.span)
        .filter(has_error)
        .collect();
    faulty.sort_unstable();
    findings.retain(|finding| {
        let before = &faulty[..faulty.partition_point(|it| it.start <= finding.span.start)];
        finding.rule != Rule::UnusedValue
            || before.last().is_none_or(|body| !body.contains(finding.span))
    });
}

impl<'a> Function<'a> {
    #[inline(always)]
    fn instruction(&self, node: NodeId) -> Instruction<'a> {
        self.cfg.instruction(self.program, node)
    }

    /// Visits the instructions that can follow a node. `visit` says whether to go on past each.
    fn look_ahead(&self, from: NodeId, mut visit: impl FnMut(Instruction<'a>) -> bool) {
        let mut pending: Vec<_> = self.cfg.successors(from).collect();
        let mut seen = FxHashSet::default();
        while let Some(node) = pending.pop().filter(|_| seen.len() < limits::LOOKAHEAD) {
            let instruction = self.instruction(node);
            if seen.insert(node) && visit(instruction) {
                pending.extend(self.cfg.successors(node));
            }
        }
    }
}
