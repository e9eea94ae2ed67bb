//! Calls that are followed into the callee, with the caller's own arguments.
//!
//! The callee gets a copy of every slot of the caller that its arguments are linked with. So
//! pointers, references and globals work across the call just as they do within a function.

use std::rc::Rc;

use super::calls::{Call, Callee, Returned};
use crate::analysis::boundary::{Entry, Exit, Manner, Outcome, Registers};
use crate::analysis::fault::{Fault, Problem, Step, StepKind};
use crate::analysis::run::Run;
use crate::analysis::state::{IN_HAND, PROCESS};
use crate::analysis::summary::Effects;
use crate::analysis::value::{Class, Value};
use crate::ir::{Operand, Set};
use crate::isa::{Op, Tag};
use crate::types::{Fate, Kinds, Place, Relations, Slot, Type};

/// How many of the caller's slots a call can reach and still be followed.
const MAX_SHARED: usize = 48;

/// The fate of places whose slots are renumbered.
fn renaming(new_slot: impl Fn(Slot) -> Option<Slot>) -> impl Fn(&Place) -> Fate {
    move |link| {
        new_slot(link.slot)
            .and_then(|slot| Place::of(slot).extended(link.path()))
            .map_or(Fate::Lost, Fate::Renamed)
    }
}

impl Run<'_, '_> {
    /// Runs a call once for each way in which the callee can return.
    pub(super) fn step_each_way_out(&mut self) {
        let before = self.state.clone();
        self.step_once();
        while let Some((outcome, way)) = self.fork.take() {
            self.go_to(self.at.node + 1, outcome.ways_out[way].1);
            if way + 1 < outcome.ways_out.len() {
                (self.state, self.is_live) = (before.clone(), true);
                self.fork = Some((outcome, way + 1));
                self.step_once();
            }
        }
    }

    /// Follows a call. Returns `None` if a limit forbids that, and otherwise how it comes back.
    pub(super) fn call_inside(
        &mut self,
        call: &Call<'_>,
        callee: &Callee,
        wants_result: bool,
    ) -> Option<Option<Returned>> {
        let closure = Self::closure_place(callee);
        let can_follow = self.fork.is_some() || self.root.can_follow(call.body);
        if !can_follow || (callee.closure().is_some() && closure.is_none()) {
            return None;
        }
        let (shared, shares_process) = self.linked_with(call, closure)?;
        let inward = renaming(|slot| match call.arguments.contains(&slot) {
            true => Some(shared.len() as Slot + slot - call.arguments.start),
            false => shared.iter().position(|&outer| outer == slot).map(|index| index as Slot),
        });
        // Without names, more calls are alike and share an outcome.
        let is_anonymous = self.root.must_economise();
        let mut lend = |slot| {
            if slot == PROCESS && !shares_process {
                return Value::initial(Type::of(Kinds::STRUCT));
            }
            self.depend_on(slot);
            let mut value = self.state.get(slot).clone();
            value.ty.relink(&inward);
            if is_anonymous && let Some(nameless) = value.ty.without_names(&|_| true) {
                value.ty = nameless;
            }
            value
        };
        let (lent, arguments) = (
            shared.iter().copied().map(&mut lend).collect(),
            call.arguments.clone().map(&mut lend).collect(),
        );
        let registers = match closure.map(|place| inward(&place)) {
            Some(Fate::Renamed(place)) => Registers::OfClosure(place),
            _ => Registers::None,
        };
        // The kernel does not rename the frame in a tail call, so the statics stay the same.
        let statics_of = if self.at.instruction.op == Op::Tailcall {
            self.entry.manner.statics_of
        } else {
            call.body
        };
        let manner = Manner {
            registers,
            wants_result,
            in_loop: self.in_loop(),
            ..Manner::of_call(statics_of)
        };
        let relations =
            if is_anonymous { Relations::default() } else { self.state.relations.clone() };
        let entry = Entry { function: call.body, shared: lent, arguments, relations, manner };
        let outcome = match &self.fork {
            Some((outcome, _)) => Rc::clone(outcome),
            None => self.follow(entry, call)?,
        };

        self.outcome.effects |= outcome.effects;
        if !outcome.names.is_empty() {
            self.state.forget_names(|name| outcome.names.contains(&name));
            self.outcome.names.extend(&outcome.names);
            self.state.work += outcome.names.len() as u32;
        }
        self.throw_from(call, callee, &outcome.throws);
        let exit = self.way_out(&outcome, callee);
        self.forget(outcome.effects.only(Effects::POINTER_WRITES | Effects::SHARED_WRITES));
        Some(exit.map(|exit| self.take_back(exit, &shared, shares_process)))
    }

    /// The exit to go on from: that of the path being followed, or else the join of all.
    fn way_out<'o>(&mut self, outcome: &'o Rc<Outcome>, callee: &Callee) -> Option<&'o Exit> {
        let can_fork = matches!(self.at.instruction.op, Op::Call | Op::Tailcall)
            && callee.functions().len() == 1;
        if !can_fork || outcome.ways_out.is_empty() {
            return outcome.exit.as_ref();
        }
        let &mut (_, way) = self.fork.get_or_insert_with(|| (Rc::clone(outcome), 0));
        Some(&outcome.ways_out[way].0)
    }

    /// Gives the `shared` slots what the callee left in them.
    fn take_back(&mut self, exit: &Exit, shared: &[Slot], shares_process: bool) -> Returned {
        self.state.relations.extend(&exit.relations);
        let outward = renaming(|slot| {
            if slot == IN_HAND.slot { Some(slot) } else { shared.get(slot as usize).copied() }
        });
        for (&slot, returned) in shared.iter().zip(&exit.shared).skip(usize::from(!shares_process))
        {
            let old = self.state.get(slot);
            let mut value = Value {
                linked: returned.linked,
                captured: returned.captured,
                ..old.with_type(returned.ty.clone())
            };
            // The callee may have stored another value in a register that it shares.
            if old.captured {
                (value.class, value.has_peers, value.provenance) =
                    (Class::NONE, false, returned.provenance);
            }
            value.ty.relink(&outward);
            self.state.set(slot, value);
        }
        let mut result = exit.result.clone();
        result.ty.relink(&outward);
        Returned { result, empty_return: exit.empty_return }
    }

    /// The slots that links connect with the call, the process's first, and whether that is one.
    fn linked_with(
        &mut self,
        call: &Call<'_>,
        closure: Option<Place>,
    ) -> Option<(Vec<Slot>, bool)> {
        let mut links = Vec::new();
        self.state.for_each_tracked(|slot, value| {
            value.ty.for_each_link(&mut |target| links.push((slot, target.slot)))
        });
        let mut shared = Vec::from_iter(closure.map(|place| place.slot));
        if call.summary.effects.has(Effects::PROCESS_STATE) && !shared.contains(&PROCESS) {
            shared.push(PROCESS);
        }
        loop {
            self.state.work += links.len() as u32;
            let count = shared.len();
            for &(holder, target) in &links {
                let [has_holder, has_target] = [holder, target]
                    .map(|slot| call.arguments.contains(&slot) || shared.contains(&slot));
                if has_holder != has_target {
                    shared.push(if has_holder { target } else { holder });
                }
                if shared.len() > MAX_SHARED {
                    return None;
                }
            }
            if shared.len() == count {
                break;
            }
        }
        let shares_process = shared.contains(&PROCESS);
        shared.retain(|&slot| slot != PROCESS);
        shared.insert(0, PROCESS);
        Some((shared, shares_process))
    }

    /// Analyses a callee from `entry`, and reports its faults as met by way of this instruction.
    pub(super) fn follow(&mut self, entry: Entry, call: &Call<'_>) -> Option<Rc<Outcome>> {
        let outcome = self.root.specialise(entry)?;
        let is_type_fault = |fault: &&Fault| {
            !fault.is_caught
                && matches!(fault.problem, Problem::Mismatch(_) | Problem::Argument { .. })
        };
        if let (Some(mut conflict), Some(inner)) =
            (call.conflict.clone(), outcome.faults.iter().find(is_type_fault))
        {
            // The mistake is the caller's, so it is reported there.
            if let Problem::Argument { used_at, .. } = &mut conflict {
                *used_at = Some(inner.site);
            }
            self.report_conflict(conflict);
            return Some(outcome);
        }
        let is_unpassed = |fault: &Fault| {
            !fault.is_caught
                && fault.calls().next().is_none()
                && matches!(fault.problem, Problem::OutOfRange { set: Set::Parameters, .. })
        };
        let given = call.arguments.len() as u16;
        if let Some(expected) = self.root.program.arity(call.body).filter(|&arity| given < arity)
            && outcome.faults.iter().any(is_unpassed)
        {
            self.report_arity(
                self.root.program.module[call.body].name,
                given,
                expected,
                Some(Tag::Exception),
            );
            return Some(outcome);
        }
        let instruction = self.at.instruction;
        for inner in &outcome.faults {
            let (tag, is_caught_here) = match (instruction.op, inner.tag) {
                // Whoever joins the process gets its exception.
                (Op::Process, Some(tag)) => (
                    None,
                    instruction.operands[0] != Operand::Void
                        && self.root.program.caught_tags.contains(&tag.into()),
                ),
                (Op::Watchdog, _) | (_, None) => (None, false),
                (_, Some(tag)) => (Some(tag), self.catches(tag.into())),
            };
            self.adopt(inner, tag, is_caught_here);
        }
        Some(outcome)
    }

    /// Reports a callee's fault, which raises `tag` here.
    pub(super) fn adopt(&mut self, fault: &Fault, tag: Option<Tag>, is_caught_here: bool) {
        let steps = [Step { site: self.at.site, kind: StepKind::Call }]
            .into_iter()
            .chain(fault.steps.iter().copied())
            .collect();
        self.record(Fault {
            tag,
            is_caught: fault.is_caught || is_caught_here,
            steps,
            ..fault.clone()
        });
    }
}
