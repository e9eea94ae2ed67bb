//! Calls, by the callee's summary where that says enough.

use std::ops::Range;

use super::operands::{Fetched, Target};
use crate::analysis::fault::{Mismatch, Problem, Subject};
use crate::analysis::run::Run;
use crate::analysis::state::PROCESS;
use crate::analysis::summary::{Effects, Summary, Throws};
use crate::analysis::value::Value;
use crate::ir::{BodyId, Operand, arity};
use crate::isa::{Op, Tag};
use crate::symbol::Symbol;
use crate::types::{Detail, Exception, Fate, Kinds, MAX_DEPTH, Place, Site, Slot, Sources, Type};

/// What an instruction calls.
#[derive(Clone, Debug)]
pub(super) enum Callee {
    Named(Symbol),
    Value(Fetched),
}

impl Callee {
    /// The functions that it may be, or none if they are not known.
    pub fn functions(&self) -> &[Symbol] {
        match self {
            Self::Named(function) => std::slice::from_ref(function),
            Self::Value(value) => value.ty.as_callable().map_or(&[], |it| &it.functions),
        }
    }

    fn is_mixed(&self) -> bool {
        matches!(self, Self::Value(value) if value.ty.as_callable().is_some_and(|it| it.is_mixed))
    }

    /// The value, if it may be a closure.
    pub fn closure(&self) -> Option<&Fetched> {
        match self {
            Self::Value(value) if value.ty.possible().contains(Kinds::CLOSURE) => Some(value),
            _ => None,
        }
    }
}

/// One call of one known function, whose arguments are in the frame.
pub(super) struct Call<'p> {
    pub body: BodyId,
    pub summary: &'p Summary,
    pub arguments: Range<Slot>,
    /// An argument with which the function cannot return.
    pub conflict: Option<Problem>,
}

/// How a call comes back. The result is in hand, and may be empty.
pub(super) struct Returned {
    pub result: Value,
    pub empty_return: Option<Site>,
}

impl<'p> Run<'_, 'p> {
    /// Checks the instruction's function operand and its frame. Returns the frame's slots, unless
    /// something is wrong with them.
    pub(super) fn callee(&mut self) -> (Callee, Option<Range<Slot>>) {
        let position = self.at.instruction.operands.len() - 1;
        let Operand::Name(function) = self.at.instruction.operands[position] else {
            return (Callee::Value(self.fetch(position)), self.full_frame());
        };
        let expected = match self.root.program.module.definition(function) {
            Some(body) => self.root.program.arity(body),
            None => arity(&self.root.program.module.symbols[function]),
        };
        // A watchdog needs a slot for its message, and a method one for its object.
        let least = u16::from(matches!(self.at.instruction.op, Op::Watchdog | Op::Msg));
        if let Some(given) = self.pending_frame(None).filter(|&given| {
            given < least || expected.is_some_and(|expected| given != expected.max(least))
        }) {
            self.report_arity(function, given, expected.unwrap_or(0).max(least), None);
            return (Callee::Named(function), None);
        }
        (Callee::Named(function), self.full_frame())
    }

    pub(super) fn report_arity(
        &mut self,
        function: Symbol,
        given: u16,
        expected: u16,
        tag: Option<Tag>,
    ) {
        let frame = self.state.get(self.layout.frame).provenance;
        let position = self.at.instruction.operands.len() - 1;
        self.fault(Some(position), Problem::Arity { function, given, expected, frame }, tag, true);
    }

    pub(super) fn call(&mut self, target: Target) -> Option<Value> {
        let (callee, arguments) = self.callee();
        let arguments = arguments.filter(|_| self.at.instruction.op != Op::Msg);
        let Returned { result, empty_return } =
            self.invoke(&callee, arguments, target != Target::Void)?;
        if target != Target::Void && !result.ty.misfit(Kinds::ANY).is_none() {
            let problem = Problem::NoResult {
                function: callee.functions().first().copied(),
                returned_at: empty_return,
            };
            self.fault(Some(0), problem, Some(Tag::Exception), !result.ty.has_value());
        }
        Some(Value {
            linked: result.linked,
            captured: result.captured,
            ..self.fresh(result.ty.corrected(Kinds::ANY))
        })
    }

    /// Makes a call and uses up the frame. Ends the path if the call cannot return.
    pub(super) fn invoke(
        &mut self,
        callee: &Callee,
        arguments: Option<Range<Slot>>,
        wants_result: bool,
    ) -> Option<Returned> {
        let returned = match (callee.functions(), arguments) {
            _ if !self.is_live => None,
            (&[function], Some(arguments)) => {
                self.invoke_known(function, callee, arguments, wants_result)
            }
            ([], _) | (_, None) => Some(self.invoke_unknown(callee)),
            (functions, Some(arguments)) if callee.is_mixed() => {
                let conflicts = functions.iter().map(|&function| {
                    let call = self.prepare(function, arguments.clone())?;
                    call.conflict.filter(|_| !call.summary.effects.has(Effects::DIVERGES))
                });
                if let Some(mut all) = conflicts.collect::<Option<Vec<_>>>() {
                    self.report_conflict(all.swap_remove(0));
                }
                Some(self.invoke_unknown(callee))
            }
            (functions, Some(arguments)) => {
                // What each closure holds is known only when its path is followed apart.
                if callee.closure().is_some() && !self.root.is_confirming {
                    self.fault(None, Problem::WorthALook, None, false);
                }
                let before = self.state.clone();
                let outcomes = functions.iter().filter_map(|&function| {
                    (self.state, self.is_live) = (before.clone(), true);
                    self.invoke_known(function, callee, arguments.clone(), wants_result)
                        .map(|returned| (self.state.clone(), returned))
                });
                let merged = outcomes.reduce(|(mut state, mut all), (other, returned)| {
                    state.join(&other);
                    all.result =
                        all.result.joined(&returned.result, Type::join).unwrap_or(all.result);
                    all.empty_return = all.empty_return.or(returned.empty_return);
                    (state, all)
                });
                merged.map(|(state, returned)| {
                    self.state = state;
                    returned
                })
            }
        };
        self.is_live = returned.is_some();
        self.close_frame();
        returned
    }

    fn invoke_unknown(&mut self, callee: &Callee) -> Returned {
        self.forget_closure(callee);
        let is_silent = matches!(callee, Callee::Value(_)) && !self.root.program.values_can_send;
        self.suffer(if is_silent {
            Effects::ALL.without(Effects::UNKNOWN_SENDS)
        } else {
            Effects::ALL
        });
        self.raise_unknown();
        Returned { result: self.made(Type::UNKNOWN), empty_return: None }
    }

    fn invoke_known(
        &mut self,
        function: Symbol,
        callee: &Callee,
        arguments: Range<Slot>,
        wants_result: bool,
    ) -> Option<Returned> {
        let Some(call) = self.prepare(function, arguments) else {
            return Some(self.invoke_unknown(callee));
        };
        if !self.uncalled.is_empty() {
            self.uncalled.retain(|_, (_, closure)| {
                closure.as_callable().is_none_or(|it| it.functions != [function])
            });
        }
        let needs_inside = callee.closure().is_some() || !self.root.program.allocates(call.body);
        let specialised = (needs_inside || self.gains_from_inside(&call))
            .then(|| self.call_inside(&call, callee, wants_result))
            .flatten();
        // Only confirming follows a recursive call.
        if specialised.is_none() && !self.root.is_confirming && self.root.would_recurse(call.body) {
            let shares_statics =
                call.body == self.entry.function && self.flow.census.used_statics != 0;
            if shares_statics || self.may_misuse_argument(&call) {
                self.fault(None, Problem::WorthALook, None, false);
            }
        }
        let returned = specialised
            .unwrap_or_else(|| self.call_by_summary(&call, callee))
            .filter(|_| self.is_live)?;
        self.infer_arguments(&call);
        Some(returned)
    }

    pub(super) fn prepare(&mut self, function: Symbol, arguments: Range<Slot>) -> Option<Call<'p>> {
        let (body, summary) = self.root.summary_of(function)?;
        let conflict = arguments.clone().zip(&summary.needs).enumerate().find_map(
            |(slot, (argument, (needs, used_at)))| {
                let Value { ty, provenance, .. } = self.state.get(argument);
                let mut misfit = ty.misfit(needs.possible() | Kinds::EMPTY);
                if let (true, Detail::Pointer(given), Detail::Pointer(needed)) =
                    (misfit.is_none(), ty.detail(), needs.detail())
                    && !given.pointee.misfit(needed.pointee.possible()).is_none()
                {
                    misfit = Kinds::POINTER;
                }
                (!misfit.is_none()).then(|| {
                    let found = self.state.describe(ty, MAX_DEPTH);
                    let mismatch = Mismatch {
                        found,
                        misfit,
                        expected: needs.clone(),
                        provenance: *provenance,
                        subject: Subject::Value,
                    };
                    Problem::Argument {
                        slot,
                        function,
                        mismatch: mismatch.into(),
                        used_at: *used_at,
                    }
                })
            },
        );
        Some(Call { body, summary, arguments, conflict })
    }

    /// Whether analysing the callee with these very arguments could say more than its summary.
    pub(super) fn gains_from_inside(
        &mut self,
        call @ Call { body, summary, arguments, conflict }: &Call<'_>,
    ) -> bool {
        let is_informative = |(index, slot)| {
            let Value { ty, linked, .. } = self.state.get(slot);
            let needs = summary
                .needs
                .get(index)
                .map_or(Kinds::ANY, |(needs, _): &(Type, _)| needs.possible());
            let is_constant = *ty.detail().unnamed() != Detail::None && !ty.detail().is_several();
            *linked
                || ty.is_compound()
                || (is_constant && summary.demands.by_value & Sources::bit(index) != 0)
                || (summary.is_polymorphic && !ty.possible().contains(needs))
        };
        conflict.is_some()
            || self.root.program.arity(*body) != Some(arguments.len() as u16)
            || (summary.effects.has(Effects::PROCESS_STATE)
                && self.state.get(PROCESS).ty.is_compound())
            || arguments.clone().enumerate().any(is_informative)
            || self.may_misuse_argument(call)
            || self.fork.is_some()
            || (self.root.is_confirming && !self.root.must_economise())
    }

    /// Whether the callee has a use that an argument does not fit, on some path.
    fn may_misuse_argument(&self, Call { summary, arguments, .. }: &Call<'_>) -> bool {
        arguments.clone().enumerate().any(|(index, slot)| {
            let ty = &self.state.get(slot).ty;
            ty.possible() != Kinds::ANY && !ty.misfit(summary.demands.safe(index)).is_none()
        })
    }

    fn call_by_summary(&mut self, call: &Call<'_>, callee: &Callee) -> Option<Returned> {
        let Call { summary, .. } = call;
        self.inherit(call);
        self.forget_closure(callee);
        self.suffer(summary.effects | closure_effects(callee));
        self.throw_from(call, callee, &summary.throws);
        let result = self.substitute(&summary.result, call);
        (!result.possible().is_none())
            .then(|| Returned { result: self.made(result), empty_return: summary.empty_return })
    }

    /// Notes that a call can throw. We do not know how far the callee had got by then.
    pub(super) fn throw_from(&mut self, call: &Call<'_>, callee: &Callee, throws: &Throws) {
        if self.flow.handlers(self.at.node).is_empty() {
            return self.raise_all(throws);
        }
        let (before, site) = (self.state.clone(), self.at.site);
        let effects = call.summary.effects | closure_effects(callee);
        self.forget_closure(callee);
        self.forget(effects);
        // The arguments die with the callee's frame, unless it can have thrown or stored them.
        let Throws { thrown, unknown, .. } = &call.summary.throws;
        let may_hold_argument =
            |it: &Exception| it.payload.is_compound() || it.payload.sources() != Sources::NONE;
        let stores =
            effects.has(Effects::PROCESS_STATE | Effects::POINTER_WRITES | Effects::SHARED_WRITES);
        if !(stores || *unknown || thrown.iter().any(may_hold_argument)) {
            self.state.relink(|link| {
                if call.arguments.contains(&link.slot) {
                    Fate::Destroyed(site)
                } else {
                    Fate::Untouched
                }
            });
        }
        self.raise_all(throws);
        self.state = before;
    }

    /// Takes on what the callee's summary demands and sends.
    pub(super) fn inherit(&mut self, call: &Call<'_>) {
        match call.conflict.clone() {
            Some(conflict) if !call.summary.effects.has(Effects::DIVERGES) => {
                self.report_conflict(conflict)
            }
            // A function that can end otherwise may not use the argument at all.
            Some(_) if !self.root.is_confirming => {
                self.fault(None, Problem::WorthALook, None, false)
            }
            _ => {}
        }
        for (index, slot) in call.arguments.clone().enumerate() {
            self.root.demands.inherit(
                self.state.get(slot).ty.sources(),
                &call.summary.demands,
                index,
            );
        }
        for (receiver, message) in call.summary.sends.iter() {
            let message = self.substitute(message, call);
            self.root.sends.add(*receiver, &message);
        }
    }

    pub(super) fn report_conflict(&mut self, conflict: Problem) {
        let on_every_path = match &conflict {
            Problem::Argument { mismatch, .. } => mismatch.misfit == mismatch.found.possible(),
            _ => false,
        };
        let tag = (self.at.instruction.op != Op::Process).then_some(Tag::Exception);
        self.fault(Some(self.at.instruction.operands.len() - 1), conflict, tag, on_every_path);
    }

    /// A type of the callee's summary, as the caller sees it.
    pub(super) fn substitute(&self, ty: &Type, call: &Call<'_>) -> Type {
        // A fault is confirmed only along paths that we have followed.
        let ty = if self.root.is_confirming { &ty.weakened() } else { ty };
        ty.map_sources(&|Sources { direct, inner }| {
            call.arguments.clone().enumerate().fold(Sources::NONE, |all, (index, slot)| {
                let (given, bit) = (self.state.get(slot).ty.sources(), Sources::bit(index));
                let if_from =
                    |mask: u8, sources| if mask & bit == 0 { Sources::NONE } else { sources };
                all.or(if_from(direct, given)).or(if_from(inner, given.of_part()))
            })
        })
    }

    /// A call that has returned has shown its arguments, and so their copies, to be what it needs.
    fn infer_arguments(&mut self, call: &Call<'_>) {
        for (slot, (needs, _)) in call.arguments.clone().zip(&call.summary.needs) {
            let Value { ty, has_peers: true, .. } = self.state.get(slot) else { continue };
            let (given, needed) = (ty.possible(), needs.possible());
            let pointee = match needs.detail() {
                Detail::Pointer(pointer) if given.contains(Kinds::POINTER) => {
                    Some(pointer.pointee.possible())
                }
                _ => None,
            };
            let pointee =
                pointee.filter(|&needed| is_narrower(ty.as_pointer().pointee.possible(), needed));
            if is_narrower(given, needed) {
                self.state.refine(slot, self.at.site, |peer| peer.corrected(needed));
            }
            if let Some(site) = needs.joined_at().filter(|_| given == Kinds::PID) {
                self.state.refine(slot, self.at.site, |peer| peer.with_joined(site));
            }
            if let Some(pointee) = pointee {
                self.state.refine(slot, self.at.site, |peer| peer.with_pointee_corrected(pointee));
            }
        }
    }

    /// Forgets the registers of a closure that runs where we cannot follow it.
    pub(super) fn forget_closure(&mut self, callee: &Callee) {
        if let Some(Fetched { ty, place: Some(place) }) = callee.closure() {
            self.state.set_type(*place, ty.outline());
        }
    }

    /// Lets something that we cannot follow have its effects.
    pub(in crate::analysis) fn suffer(&mut self, effects: Effects) {
        self.outcome.effects |= effects;
        self.forget(effects);
    }

    pub(super) fn forget(&mut self, effects: Effects) {
        if effects.has(Effects::PROCESS_STATE) {
            self.state.forget(&[PROCESS], Type::clone);
        }
        if effects.has(Effects::SHARED_WRITES) {
            self.state.forget_captured();
        }
        if effects.has(Effects::POINTER_WRITES) {
            self.state.forget_pointed_to();
        }
    }

    /// The place of the closure being called, if its registers can be followed into the call.
    pub(super) fn closure_place(callee: &Callee) -> Option<Place> {
        callee.closure().filter(|closure| closure.ty.possible() == Kinds::CLOSURE)?.place
    }
}

/// A closure's body may change whatever its registers share or point to.
fn closure_effects(callee: &Callee) -> Effects {
    if callee.closure().is_some() {
        Effects::SHARED_WRITES | Effects::POINTER_WRITES
    } else {
        Effects::NONE
    }
}

/// Whether meeting `given` with `needed` leaves something, but less.
fn is_narrower(given: Kinds, needed: Kinds) -> bool {
    given.intersects(needed) && !needed.contains(given)
}
