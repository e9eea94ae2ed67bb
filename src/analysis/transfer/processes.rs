//! Spawning, joining, messages and watchdogs.

use std::ops::Range;
use std::sync::Arc;

use super::calls::Callee;
use super::operands::WATCHDOG_KEY;
use crate::analysis::boundary::{Entry, Manner};
use crate::analysis::fault::Problem;
use crate::analysis::run::Run;
use crate::analysis::state::PROCESS;
use crate::analysis::summary::Effects;
use crate::analysis::value::Value;
use crate::ir::Operand;
use crate::isa::{Op, Tag};
use crate::symbol::Symbol;
use crate::types::{
    Detail, Expiry, Fate, Joined, Kinds, Place, Process, Record, Relations, Slot, Type,
};

fn identifier(entry: Option<Symbol>, result: Type, is_self: bool) -> Type {
    let process = Process { entry, result, joined: Joined { at: None, maybe_not: true }, is_self };
    Type::of(Kinds::PID).with_detail(Detail::Process(Arc::new(process)))
}

impl Run<'_, '_> {
    /// Checks a function that runs elsewhere or later, with the pending frame and the statics and
    /// globals `process`. Returns its result.
    fn start(&mut self, callee: &Callee, arguments: Option<Range<Slot>>, process: Type) -> Type {
        let call = match (callee.functions(), arguments) {
            (&[function], Some(arguments)) => self.prepare(function, arguments),
            _ => None,
        };
        let Some(mut call) = call else {
            self.outcome.effects |= Effects::MESSAGES;
            return Type::ANYTHING;
        };
        // The kernel makes a watchdog's message, so a misfit is the watchdog's own mistake.
        call.conflict.take_if(|_| self.at.instruction.op == Op::Watchdog);
        let expiry = Expiry { site: self.at.site, foreign: true };
        let is_worthwhile = self.gains_from_inside(&call)
            || call.summary.effects.has(Effects::PROCESS_STATE)
            || !self.root.program.allocates(call.body);
        if is_worthwhile && self.root.can_follow(call.body) {
            let exported = |slot| {
                Value::new(
                    self.state.get(slot).ty.exported(expiry),
                    self.state.get(slot).provenance,
                )
            };
            let manner = Manner::of_call(call.body);
            let entry = Entry {
                function: call.body,
                shared: vec![Value::initial(process)],
                arguments: call.arguments.clone().map(exported).collect(),
                relations: Relations::default(),
                manner,
            };
            if let Some(outcome) = self.follow(entry, &call) {
                self.outcome.effects |= outcome.effects.only(Effects::MESSAGES);
                return outcome
                    .exit
                    .as_ref()
                    .map_or(Type::NEVER, |exit| exit.result.ty.exported(expiry));
            }
        }
        self.inherit(&call);
        self.outcome.effects |= call.summary.effects.only(Effects::MESSAGES);
        self.substitute(&call.summary.result, &call).exported(expiry)
    }

    pub(super) fn spawn(&mut self) -> Value {
        let (callee, arguments) = self.callee();
        let result = self.start(&callee, arguments, Type::record(Record::filled(Type::EMPTY)));
        self.close_frame();
        // A watchdog, or `halt`, can end the process in the function's stead.
        let program = self.root.program;
        let entry = callee.functions().first().copied().filter(|_| callee.functions().len() == 1);
        let summary = entry.and_then(|entry| self.root.summary_of(entry));
        let may_halt = program.has(Op::Halt)
            && summary.is_none_or(|(_, it)| it.effects.has(Effects::DIVERGES));
        let is_known = !result.possible().is_none() && !program.has(Op::Watchdog) && !may_halt;
        self.fresh(identifier(entry, if is_known { result } else { Type::ANYTHING }, false))
    }

    pub(super) fn own_identifier(&mut self) -> Value {
        self.fresh(identifier(
            self.root.program.sole_runner(self.entry.function),
            Type::ANYTHING,
            true,
        ))
    }

    pub(super) fn join(&mut self) -> Value {
        let joined = self.fetch(1);
        if self.at.instruction.operands[2] != Operand::Timeout(None) {
            self.raise_kernel(Tag::Exception);
        }
        let process = match joined.ty.detail() {
            Detail::Process(process) => Some(process),
            _ => None,
        };
        if process.is_some_and(|process| process.is_self) {
            self.fault(Some(1), Problem::JoinsItself, Some(Tag::CannotBeJoined), true);
        } else if let Some(Joined { at: Some(first), maybe_not }) = process.map(|it| it.joined) {
            self.fault(Some(1), Problem::JoinedTwice(first), Some(Tag::CannotBeJoined), !maybe_not);
        }
        self.rethrow_from(process.and_then(|process| process.entry));

        let done = joined.ty.with_joined(self.at.site);
        match joined.place {
            Some(place) if place.is_whole_slot() => {
                self.state.refine(place.slot, self.at.site, |_| done.clone())
            }
            Some(place) if process.is_some() => self.state.set_type(place, done),
            _ => {}
        }
        self.fresh(process.map_or(Type::ANYTHING, |process| process.result.clone()))
    }

    /// Notes that a `join` throws whatever ended the process that started at `entry`.
    fn rethrow_from(&mut self, entry: Option<Symbol>) {
        let has_watchdog = self.root.program.has(Op::Watchdog);
        match entry.and_then(|entry| self.root.summary_of(entry)).filter(|_| !has_watchdog) {
            Some((_, summary)) => {
                self.may_raise(Tag::CannotBeJoined);
                self.raise_all(&summary.throws.foreign());
            }
            None => self.raise_unknown(),
        }
    }

    pub(super) fn send(&mut self) {
        let (receiver, message) = (self.fetch(0), self.fetch(1));
        let site = self.at.site;
        let value = self.take(1, &message);
        self.state.release(&value, Fate::Destroyed(site));
        let entry = match receiver.ty.detail() {
            Detail::Process(process) => process.entry,
            _ => None,
        };
        self.root.sends.add(entry, &message.ty.exported(Expiry { site, foreign: false }));
    }

    pub(super) fn receive(&mut self) -> Value {
        self.outcome.effects |= Effects::RECEIVES;
        let entry = self.root.program.sole_runner(self.entry.function);
        let message =
            self.root.mailbox.map_or(Type::UNKNOWN, |sent| sent.received_by(entry).weakened());
        let times_out = self.at.instruction.operands[1] != Operand::Timeout(None);
        // Waiting out a timeout under a handler is how a process sleeps.
        let is_sleep = times_out && self.catches(Tag::Exception.into());
        if !message.has_value() && !is_sleep {
            self.fault(None, Problem::NothingSent, times_out.then_some(Tag::Exception), true);
        } else if times_out {
            self.raise_kernel(Tag::Exception);
        }
        self.fresh(message.corrected(Kinds::ANY).settled())
    }

    pub(super) fn set_watchdog(&mut self) {
        let (callee, arguments) = self.callee();
        self.outcome.effects |= Effects::PROCESS_STATE;
        self.depend_on(PROCESS);
        let process = &self.state.get(PROCESS).ty;
        let earlier = process.part(WATCHDOG_KEY);
        self.state.set_type(
            Place::of(PROCESS),
            process.with_part(&[WATCHDOG_KEY], Type::of(Kinds::FUNCTION)),
        );
        if !earlier.misfit(Kinds::EMPTY).is_none() {
            self.fault(
                None,
                Problem::SecondWatchdog,
                Some(Tag::Exception),
                !earlier.possible().contains(Kinds::EMPTY),
            );
        }
        if let Some(arguments) = &arguments {
            self.state.put(
                Place::of(arguments.start),
                self.made(self.death_message()),
                self.at.site,
            );
        }
        self.start(&callee, arguments, Type::of(Kinds::STRUCT));
        self.close_frame();
    }

    fn death_message(&self) -> Type {
        if self.root.program.has_objects {
            return Type::UNKNOWN;
        }
        let mut fields = Record::filled(Type::EMPTY);
        for (field, kind) in Symbol::DEATH_MESSAGE_FIELDS.into_iter().zip([
            Kinds::FUNCTION,
            Kinds::EXCEPTION,
            Kinds::VECTOR,
        ]) {
            fields.set(field.into(), Type::of(kind));
        }
        Type::record(fields)
    }
}
