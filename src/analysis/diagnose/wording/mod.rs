//! Makes a finding of a fault: its rule, its place, its history and why it has its verdict.

mod problems;

use super::blame::{Blamed, cfg_of};
use super::origin::{self, Origin};
use super::reach::Reaches;
use super::{Judged, Verdict, advice, witness};
use crate::analysis::calls::Solver;
use crate::analysis::cfg::{Cfg, NodeId};
use crate::analysis::domain::{Certainty, Doubt};
use crate::analysis::fault::Problem;
use crate::analysis::program::Site;
use crate::analysis::spelling::operand_name;
use crate::diagnostic::{Finding, Rule};
use crate::ir::{Access, Instruction, Register, Set};
use crate::isa::{Kinds, Op};
use crate::semantics::Error;
use crate::source::{Sources, Span};
use crate::symbol::Symbol;
use crate::types::{Printer, Type};

pub fn rule(problem: &Problem<'_>) -> Rule {
    use Problem as P;
    match *problem {
        P::Empty { .. } => Rule::EmptyRegister,
        P::Mismatch { found, expected, .. }
            if (found.kinds() == Kinds::POINTER) != (expected == Kinds::POINTER) =>
        {
            Rule::PointerMismatch
        }
        P::Undeclared { found, .. } if found.pointer().is_some_and(|it| it.view.is_never()) => {
            Rule::ExpiredPointer
        }
        P::Undeclared { found: Type::EMPTY, slot: None, .. } => Rule::MissingResult,
        P::Mismatch { .. }
        | P::HoldsUncopyable(_)
        | P::Undeclared { .. }
        | P::UndeclaredThrow { .. }
        | P::NativeUse(_) => Rule::TypeMismatch,
        P::Expired { .. } => Rule::ExpiredPointer,
        P::OutOfRange { .. } | P::SlotOutOfRange { .. } | P::PacksItself => {
            Rule::RegisterOutOfRange
        }
        P::Access(_) | P::PacksOtherSet => Rule::InvalidAccess,
        P::NoFrame | P::PendingFrame | P::SlotFilledTwice | P::SlotUnfilled(_) => {
            Rule::InvalidFrame
        }
        P::Arity { .. } => Rule::ArityMismatch,
        P::NoResult { .. } | P::MainWithoutResult => Rule::MissingResult,
        P::NoTry | P::PendingTry | P::NothingCaught | P::LeaveOutsideBlock => Rule::InvalidHandler,
        P::ZeroDivisor { .. } | P::Value(Error::ZeroDivision) => Rule::ZeroDivisor,
        P::Value(Error::NotANumber(_) | Error::NumberOutOfRange(_) | Error::Negative) => {
            Rule::InvalidConversion
        }
        P::Value(_) | P::PastTheEnd => Rule::IndexOutOfRange,
        P::MissingField { .. } | P::NoPayload => Rule::MissingField,
        P::CannotBeJoined | P::JoinsItself | P::SecondWatchdog => Rule::InvalidProcessUse,
        P::NothingSent { .. } => Rule::EndlessWait,

        P::Widths(..) => Rule::WidthMismatch,
        P::TextCondition => Rule::UselessBranch,
    }
}

pub struct Wording<'a, 'p, 't> {
    pub solver: &'a Solver<'p, 't>,
    pub sources: &'a Sources,
    pub reaches: Option<&'a Reaches>,
}

/// A finding being written.
struct Draft<'a, 'p, 't> {
    wording: &'a Wording<'a, 'p, 't>,
    blamed: &'a Blamed<'a, 't>,
    /// The graph of the function that is blamed.
    cfg: &'a Cfg,
    /// The instruction that fails.
    instruction: Instruction<'a>,
    origin: Origin,
    /// The operand, quoted.
    name: String,
    /// Whether the instruction fails whenever it is reached.
    is_sure: bool,
}

impl<'t> Wording<'_, '_, 't> {
    pub fn judged(&self, verdict: Verdict, blamed: &Blamed<'_, 't>) -> Judged {
        let (solver, fault) = (self.solver, blamed.fault);
        let (program, cfg) = (solver.program, cfg_of(solver, blamed.activation));
        let instruction = program.instruction(blamed.fails_at);
        // A value that is one of several may not come from the path that is shown.
        let is_one_of_several = matches!(fault.path.certainty, Certainty::Guess(Doubt::Variant, at) if at == blamed.fails_at);
        let origin = if is_one_of_several { Origin::Unknown } else { blamed.origin(solver) };
        let name = fault
            .operand
            .map_or_else(String::new, |it| operand_name(self.sources, instruction, it.into()));
        let is_sure = !solver.shared.coverage.is_passed(blamed.site)
            || blamed.callee.is_some() && verdict == Verdict::Proved;
        let draft = Draft { wording: self, blamed, cfg, instruction, origin, name, is_sure };

        let mut finding = draft.write();
        if verdict != Verdict::Lint {
            finding.severity = verdict.severity();
            finding.is_possible = matches!(verdict, Verdict::Possible | Verdict::Dormant);
            finding.witness = witness::of(solver, self.reaches, blamed, origin);
            finding = draft.with_reason(finding, verdict);
        }
        finding.related.retain(|label| !label.span.is_empty() && label.span != finding.span);
        let own = (
            finding.rule,
            blamed.site,
            fault.operand.filter(|_| blamed.callee.is_none()).map(u32::from),
        );
        let keys =
            [own, draft.cause().map_or(own, |(site, part)| (finding.rule, site, Some(part)))];
        Judged { verdict, site: blamed.site, fails_at: blamed.fails_at, keys, finding }
    }
}

impl<'t> Draft<'_, '_, 't> {
    fn solver(&self) -> &Solver<'_, 't> {
        self.wording.solver
    }

    fn span(&self, site: Site) -> Span {
        self.solver().program.instruction(site).span
    }

    fn symbol(&self, symbol: Symbol) -> &str {
        &self.solver().program.module.symbols[symbol]
    }

    fn show(&self, ty: Type<'t>) -> String {
        format!(
            "`{}`",
            Printer::new(self.solver().types, &self.solver().program.module.symbols).outline(ty)
        )
    }

    fn is(&self) -> &'static str {
        if self.is_sure { "is" } else { "may be" }
    }

    fn last(&self, op: Op) -> Option<NodeId> {
        origin::last(self.solver(), self.cfg, self.blamed.path.trace, self.blamed.node, op)
            .filter(|_| self.blamed.callee.is_none())
    }

    /// What several findings have in common if they come from one mistake.
    fn cause(&self) -> Option<(Site, u32)> {
        const VALUE: u32 = u32::MAX;
        let program = self.solver().program;
        let (site, first) = (|node| self.cfg.site(node), program.site(self.cfg.function, 0));
        match (&self.blamed.fault.problem, self.origin) {
            (Problem::OutOfRange { set: Set::Local, .. }, _) => Some((first, VALUE)),
            (&Problem::OutOfRange { set: Set::Static | Set::Global, index, .. }, _) => {
                Some((first, 8 + index as u32))
            }
            (Problem::PendingFrame, _) => Some((site(self.last(Op::Frame)?), VALUE)),
            (&Problem::Expired { by, .. }, _) => Some((by, VALUE)),
            (Problem::Empty { .. }, Origin::Untouched) => {
                let Register { set, index, .. } = self.blamed.register(self.solver())?;
                Some((first, (set as u32 + 1) << 16 | u32::from(index)))
            }
            (Problem::Empty { .. }, Origin::Emptied(node))
            | (Problem::Mismatch { .. }, Origin::Made(node)) => {
                self.blamed.callee.is_none().then(|| (site(node), VALUE))
            }
            _ => None,
        }
    }

    /// Says why a fault is no error.
    fn with_reason(&self, finding: Finding, verdict: Verdict) -> Finding {
        let chain =
            self.wording.reaches.into_iter().flat_map(|it| it.chain(self.blamed.activation));
        let mut certainties = [self.blamed.path.certainty]
            .into_iter()
            .chain(chain.map(|way| way.crossing.path.certainty));
        let (note, doubted) = match (verdict, certainties.find(|it| it.is_guess())) {
            (Verdict::Handled, _) => {
                ("a handler or a watchdog takes the exception, so this is only a warning", None)
            }
            (Verdict::Dormant, Some(Certainty::Guess(Doubt::Switch, site))) => (
                "this would fail if a branch on a literal went the other way",
                Some((site, "this always goes one way")),
            ),
            (Verdict::Dormant, _) => {
                ("no run of this program gets here, but one that did would fail", None)
            }
            (Verdict::Possible, Some(Certainty::Guess(doubt, site))) => {
                let (note, label) = match doubt {
                    Doubt::Variant => (
                        "this is possible, but not proved: it depends on which variant a value is",
                        "it is one of several here",
                    ),
                    Doubt::Timing => (
                        "this is possible, but not proved: it depends on the order of messages",
                        "more than one message could come",
                    ),
                    Doubt::Exception => (
                        "this is possible, but not proved: it depends on whether an instruction throws",
                        "this may or may not throw",
                    ),
                    Doubt::Condition | Doubt::Switch => (
                        "this is possible, but not proved: it depends on a value that is not known",
                        "this could not be decided",
                    ),
                };
                (note, Some((site, label)))
            }
            (Verdict::Possible, _) => (
                "this is possible, but not proved: nothing in this program calls the function",
                None,
            ),
            _ => return finding,
        };
        let is_elsewhere = |&(site, _): &(Site, _)| {
            site != self.blamed.site && finding.witness.iter().all(|it| it.span != self.span(site))
        };
        match doubted.filter(is_elsewhere) {
            Some((site, label)) => finding.related(self.span(site), label).note(note),
            None => finding.note(note),
        }
    }

    fn say(&self, message: impl Into<String>) -> Finding {
        let fault = self.blamed.fault;
        let span = fault
            .operand
            .map_or(self.instruction.span, |it| self.instruction.operand_spans[usize::from(it)]);
        Finding::new(rule(&fault.problem), span, message)
    }

    fn at(&self, finding: Finding, node: Option<NodeId>, text: impl Into<String>) -> Finding {
        match node {
            Some(node) => {
                finding.related(self.cfg.instruction(self.solver().program, node).span, text)
            }
            None => finding,
        }
    }

    /// Adds where the value came from, with `made` as the words for an instruction that made it.
    fn history(&self, finding: Finding, made: &str) -> Finding {
        let op = |node| self.cfg.instruction(self.solver().program, node).op;
        let (node, text) = match self.origin {
            Origin::Made(node) => match op(node) {
                Op::Call => (node, "returned by this call"),
                Op::Receive => (node, "received here"),
                Op::Join => (node, "the result of this process"),
                Op::Vat | Op::Vpop | Op::Structat | Op::Structremove | Op::Copy => {
                    (node, "taken here")
                }
                _ => (node, made),
            },
            Origin::Emptied(node) => match op(node) {
                Op::Delete => (node, "deleted here"),
                Op::AllocateRegisters => (node, "this discards what the registers held"),
                _ => (node, "moved out here"),
            },
            Origin::Parameter { used_at: Some(node), .. } => (node, "inferred from this use"),
            _ => return finding,
        };
        self.at(finding, Some(node), text)
    }

    fn write(&self) -> Finding {
        let (finding, blamed, program) = (self.problem(), self.blamed, self.solver().program);
        let Some(callee) = blamed.callee else { return finding };
        let function =
            program.module.name_of(self.solver().activations[callee as usize].context.function);
        let at_call = |message: String, label: String| {
            Finding::new(finding.rule, self.span(blamed.site), message).label(label)
        };
        let Some((slot, is_part)) = blamed.argument else {
            let inner = program.module.name_of(program.body_of(blamed.fails_at));
            return at_call(
                format!("this fails inside the compiled `{inner}`: {}", finding.message),
                "called here".into(),
            );
        };
        let (used_at, is) = (self.span(blamed.fails_at), self.is());
        let finding = match blamed.fault.problem {
            Problem::Mismatch { found, expected, .. } => {
                let is_behind = self.instruction.operands
                    [usize::from(blamed.fault.operand.unwrap_or(0))]
                .register()
                .is_some_and(|it| it.access == Access::Pointer && expected != Kinds::POINTER);
                let help = advice::conversion(found.kinds(), expected, "the argument");
                let (expected, found) = (self.show(Type::Any(expected)), self.show(found));
                let (how, subject) =
                    if is_part || is_behind { ("within", "that") } else { ("as", "it") };
                let message = format!(
                    "`{function}` needs {expected} {how} argument {slot}, but {subject} {is} {found}"
                );
                let finding = at_call(message, format!("called with {found}"));
                finding.related(used_at, format!("the function needs {expected} here")).help(help)
            }
            Problem::MissingField { key: Some(key), of } => {
                let key = key.text().escape_debug();
                let message = format!(
                    "`{function}` needs the field `{key}` in argument {slot}, which {is} without it"
                );
                let finding = at_call(message, format!("called with {}", self.show(of)));
                finding
                    .related(used_at, "the function needs it here")
                    .help("insert the field before the call")
            }
            _ => finding,
        };
        self.history(finding, "the argument is made here")
    }
}
