//! Jumps, and the ways out of a function.

use std::cell::Cell;
use std::sync::Arc;

use super::calls::{Callee, Returned};
use super::operands::Fetched;
use crate::analysis::boundary::{Exit, Registers};
use crate::analysis::fault::{Problem, Step, StepKind};
use crate::analysis::run::{Cursor, Run};
use crate::analysis::state::IN_HAND;
use crate::analysis::summary::Effects;
use crate::analysis::value::Value;
use crate::isa::Tag;
use crate::types::{Callable, Detail, Fate, Key, Kinds, Place, Record, Slot, Type};

impl Run<'_, '_> {
    pub(super) fn jump(&mut self) {
        for target in self.at.instruction.targets() {
            self.go_to(
                self.flow.node_at(self.at.node, target),
                Some(Step { site: self.at.site, kind: StepKind::Round(0) }),
            );
        }
    }

    pub(super) fn branch(&mut self) {
        let condition = self.fetch(0);
        let guard = self.guard_of(0, &condition);
        // Either arm counts as possible at first, so that a fault behind a constant condition is
        // still mentioned.
        let forced = condition.ty.truth().filter(|_| !self.root.is_summarising());
        let (site, is_live) = (self.at.site, std::mem::take(&mut self.is_live));
        let arms =
            self.at.instruction.targets().zip([(true, &guard.if_true), (false, &guard.if_false)]);
        for (target, (taken, assumptions)) in
            arms.filter(|&(_, (taken, _))| is_live && forced != Some(!taken))
        {
            let mut state = if taken { self.state.clone() } else { self.take_state() };
            if assumptions.iter().all(|&assumption| state.assume(assumption, site)) {
                let kind = StepKind::Branch { taken, is_forced: forced.is_some() };
                self.send_to(
                    self.flow.node_at(self.at.node, target),
                    state,
                    Some(Step { site, kind }),
                );
            }
        }
    }

    pub(super) fn halt(&mut self) {
        self.root.usage.read(self.state.get(self.layout.locals.start));
        self.outcome.effects |= Effects::DIVERGES;
        self.is_live = false;
    }

    pub(super) fn defer(&mut self) {
        let (callee, arguments) = self.callee();
        let index = self.flow.census.defers.iter().position(|&site| site == self.at.site);
        let summary = callee
            .functions()
            .first()
            .and_then(|&function| self.prepare(function, arguments.clone()?));
        match (index, summary) {
            (Some(index), Some(call)) if callee.functions().len() == 1 => {
                // The call is also made if a callee or the kernel throws, where we do not follow
                // it.
                self.outcome.effects |= call.summary.effects;
                call.summary.sends.iter().for_each(|(receiver, message)| {
                    self.root.sends.add(*receiver, &message.weakened())
                });
                let count = call.arguments.len() as u16;
                let deferred = Callable {
                    functions: callee.functions().into(),
                    registers: Record::filled(Type::EMPTY),
                    register_count: Some(count),
                    is_mixed: false,
                };
                let holder = Place::of(self.layout.deferred.start + index as Slot);
                self.state.forget(&[holder.slot], Type::clone);
                self.state.set(
                    holder.slot,
                    self.made(
                        Type::of(Kinds::FUNCTION).with_detail(Detail::Callable(Arc::new(deferred))),
                    ),
                );
                for (slot, stored) in call.arguments.zip(parts(holder)) {
                    self.transfer(Place::of(slot), stored);
                }
            }
            _ => {
                self.outcome.effects |= Effects::ALL;
                self.defers_unknown = true;
            }
        }
        self.close_frame();
    }

    fn transfer(&mut self, from: Place, to: Place) {
        let value = self.state.take(from, self.at.site);
        self.state.put(to, value, self.at.site);
    }

    /// Makes the deferred calls, latest first. No frame may be pending.
    fn run_deferred(&mut self) {
        if self.defers_unknown {
            self.forget(Effects::ALL);
        }
        let here = self.at;
        for (holder, &site) in self.layout.deferred.clone().zip(&self.flow.census.defers).rev() {
            self.depend_on(holder);
            let deferred = self.state.get(holder).ty.clone();
            let Detail::Callable(callable) = deferred.detail() else {
                self.forget(if deferred.has_value() { Effects::ALL } else { Effects::NONE });
                continue;
            };
            let skipped = deferred.possible().contains(Kinds::EMPTY).then(|| self.state.clone());
            self.at = Cursor { instruction: self.root.program.instruction(site), site, ..here };
            let count = callable.register_count.unwrap_or_default();
            let arguments =
                self.layout.arguments.start..self.layout.arguments.start + Slot::from(count);
            self.state.set(self.layout.frame, self.made(Type::integer(count.into())));
            for (slot, stored) in arguments.clone().zip(parts(Place::of(holder))) {
                self.transfer(stored, Place::of(slot));
            }
            if let Some(Returned { result, .. }) =
                self.invoke(&Callee::Named(callable.functions[0]), Some(arguments), false)
            {
                self.state.release(&result, Fate::Destroyed(site));
            }
            match skipped {
                Some(skipped) if self.is_live => {
                    self.state.join(&skipped);
                }
                Some(skipped) => (self.state, self.is_live) = (skipped, true),
                None => {}
            }
            self.state.set(holder, Value::initial(Type::EMPTY));
        }
        self.at = here;
    }

    /// Checks the deferred calls of a function that ends other than by `return`.
    pub(super) fn check_deferred(&mut self) {
        if self.is_live && !self.layout.deferred.is_empty() {
            let (before, fork) = (self.state.clone(), self.fork.take());
            self.close_frame();
            self.run_deferred();
            (self.state, self.fork, self.is_live) = (before, fork, true);
        }
    }

    pub(super) fn return_from_function(&mut self) {
        self.forbid_frame();
        self.note_pending_try();
        self.run_deferred();
        let (register, site) = (self.layout.locals.start, self.at.site);
        self.root.usage.read(self.state.get(register));
        if !self.entry.manner.wants_result {
            return self.exit(Returned { result: self.made(Type::EMPTY), empty_return: None });
        }
        self.hand_to_caller(register);
        let result = self.state.take(Place::of(register), site);
        let empty_return = (!result.ty.misfit(Kinds::ANY).is_none()).then_some(site);
        self.exit(Returned { result, empty_return });
    }

    pub(super) fn tail_call(&mut self) {
        let (callee, mut arguments) = self.callee();
        // The deferred calls come first, but need the frame's slots, so what they change is
        // unknown.
        self.check_deferred();
        if self.layout.deferred.clone().any(|holder| self.state.get(holder).ty.has_value())
            || self.defers_unknown
        {
            self.forget(Effects::ALL);
        }
        let program = self.root.program;
        let keeps_registers =
            |&function| program.analysable(function).is_none_or(|body| !program.allocates(body));
        if callee.closure().is_none() && callee.functions().iter().any(keeps_registers) {
            self.root.usage.give_up();
            arguments = None;
        } else {
            self.root.usage.read(self.state.get(self.layout.locals.start));
            self.drop_frame(Self::closure_place(&callee).map(|place| place.slot));
        }
        if let Some(mut returned) = self.invoke(&callee, arguments, self.entry.manner.wants_result)
        {
            if callee.functions().iter().all(|&function| self.root.summary_of(function).is_none()) {
                returned.result.ty = Type::ANYTHING;
            }
            self.exit(returned);
        }
    }

    /// Destroys the function's own values, apart from the one in the `spared` slot.
    fn drop_frame(&mut self, spared: Option<Slot>) {
        let (layout, site) = (&self.layout, self.at.site);
        let owns_locals = self.entry.manner.registers == Registers::None;
        let dies = |slot| {
            Some(slot) != spared
                && (layout.parameters.contains(&slot)
                    || (owns_locals && layout.locals.contains(&slot)))
        };
        self.state
            .relink(|link| if dies(link.slot) { Fate::Destroyed(site) } else { Fate::Untouched });
    }

    /// Notes that the caller may depend on what a slot holds.
    fn hand_to_caller(&mut self, slot: Slot) {
        if self.root.is_confirming {
            self.depend_on(slot);
            self.carry_value(&Fetched {
                ty: self.state.get(slot).ty.clone(),
                place: Some(Place::of(slot)),
            });
        }
    }

    /// Ends the path, adding its state to the function's outcome.
    fn exit(&mut self, Returned { mut result, empty_return }: Returned) {
        if self.entry.manner.starts_program && !result.ty.misfit(Kinds::ANY).is_none() {
            self.fault(
                None,
                Problem::MainWithoutResult,
                Some(Tag::Exception),
                !result.ty.has_value(),
            );
        }
        if !std::mem::take(&mut self.is_live) {
            return;
        }
        self.layout.shared.clone().for_each(|slot| self.hand_to_caller(slot));
        self.note_returned_closure(&result.ty);
        let closure = self.give_back_registers();
        let (layout, site, is_linked_into) = (&self.layout, self.at.site, Cell::new(false));
        let fate = |link: &Place| match closure {
            _ if layout.shared.contains(&link.slot) || link.slot == IN_HAND.slot => Fate::Untouched,
            Some(closure) if layout.locals.contains(&link.slot) => {
                is_linked_into.set(true);
                Fate::moved_into(
                    closure.extended(&[Key(link.slot - layout.locals.start)]),
                    link.path(),
                )
            }
            _ if self.entry.manner.registers == Registers::Unknown => Fate::Lost,
            _ => Fate::Destroyed(site),
        };
        result.ty.relink(&fate);
        let leaving = |slot| {
            let mut value = self.state.get(slot).clone();
            value.ty.relink(&fate);
            value
        };
        let mut shared: Vec<_> = if self.root.is_summarising() {
            Vec::new()
        } else {
            layout.shared.clone().map(leaving).collect()
        };
        if let Some(holder) = closure
            .filter(|_| is_linked_into.get())
            .and_then(|closure| shared.get_mut(closure.slot as usize))
        {
            (holder.linked, holder.captured) = (true, true);
        }
        let exit = Exit {
            shared,
            passed: layout.passed.clone().map(leaving).collect(),
            result,
            empty_return,
            relations: self.state.relations.clone(),
        };
        if self.root.is_confirming && !self.root.is_outermost() {
            self.exits.push((self.at.cell, exit.clone()));
        }
        match &mut self.outcome.exit {
            Some(earlier) => earlier.join(&exit),
            none => *none = Some(exit),
        }
    }

    /// Puts the local registers back in the closure that they belong to, and returns its place.
    fn give_back_registers(&mut self) -> Option<Place> {
        let (Registers::OfClosure(place), Some(callable)) =
            (self.entry.manner.registers, &self.closure)
        else {
            return None;
        };
        let mut callable = Callable::clone(callable);
        for (index, slot) in (0..).zip(self.layout.locals.clone()) {
            callable.registers.set(Key(index), self.state.get(slot).ty.clone());
        }
        self.state.work += self.layout.locals.len() as u32;
        let closure = self.state.type_at(place);
        if closure.possible() == Kinds::CLOSURE && *closure.detail() == Detail::None {
            self.state.set_type(place, closure.with_detail(Detail::Callable(Arc::new(callable))));
        }
        Some(place)
    }
}

/// The places of the numbered parts of a value.
fn parts(holder: Place) -> impl Iterator<Item = Place> {
    (0..).map_while(move |index| holder.extended(&[Key(index)]))
}
