//! Processes, messages and watchdogs.
//!
//! [`slot::PROCESS`] is a record. It has the process's identity and its watchdog, and for each
//! process that it keeps count with, how many messages have gone each way.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::calls::name_of;
use super::{Call, Cause, Context, Ended, Ending, Entry, Exit, Flow, Purpose, Role, Transfer};
use crate::analysis::cfg::{NodeId, slot};
use crate::analysis::domain::{
    Address, Correspondence, Doubt, Location, Mail, Outcome, ProcessId, State, Topic, Use,
};
use crate::analysis::events::Crossing;
use crate::analysis::fault::{Problem, Tags};
use crate::ir::Operand;
use crate::isa::{Kinds, Tag};
use crate::limits;
use crate::types::{Head, Interval, Record, Type, Types};

const IDENTITY: Type<'_> = Type::Integer(-1);
/// The call of the watchdog, put by.
const WATCHDOG: Type<'_> = Type::Integer(-2);
/// Present once there are correspondents that the record has no room for.
const OVERFLOW: Type<'_> = Type::Integer(-3);

/// The fields that there are for each correspondent.
#[derive(Clone, Copy)]
enum Field {
    Sent,
    Received,
    /// Whether it can be joined. Only a process's children have this field.
    Joinable,
}

impl Field {
    const COUNT: i64 = 3;

    fn of<'t>(self, peer: ProcessId) -> Type<'t> {
        Type::Integer(i64::from(peer) * Self::COUNT + self as i64)
    }
}

fn new_process<'t>(types: &Types<'t>, id: ProcessId, parent: Option<ProcessId>) -> Type<'t> {
    let counts = parent.into_iter().flat_map(|it| [Field::Sent.of(it), Field::Received.of(it)]);
    let is_orphan = parent.is_none() && id != Mail::FIRST_PROCESS;
    let fields = counts
        .map(|key| (key, Type::Integer(0)))
        .chain(is_orphan.then_some((OVERFLOW, Type::Token(0))));
    types.record(Head::Struct, Type::EMPTY, fields.chain([(IDENTITY, Type::Process(id))]))
}

/// What [`slot::PROCESS`] holds when a program starts.
pub fn first_process<'t>(types: &Types<'t>) -> Type<'t> {
    new_process(types, Mail::FIRST_PROCESS, None)
}

impl<'t> Transfer<'_, 't> {
    fn process(&self) -> Record<'t> {
        self.state[slot::PROCESS].record().unwrap_or(Record::UNKNOWN)
    }

    fn set_process_field(&mut self, key: Type<'t>, value: Type<'t>) {
        self.state.put(slot::PROCESS, self.types.with_field(self.process(), key, value));
    }

    fn identity(&self) -> Option<ProcessId> {
        if let Type::Process(id) = self.process().get(IDENTITY) { Some(id) } else { None }
    }

    fn correspondence(&self, peer: ProcessId) -> Option<Correspondence> {
        let count = |field: Field| {
            let count = self.process().listed(field.of(peer))?;
            Some(
                self.types
                    .of_kinds(count, Kinds::INTEGER)
                    .interval()
                    .unwrap_or(Interval::ALL)
                    .meet(Interval::at_least(0)),
            )
        };
        Some(Correspondence { peer, sent: count(Field::Sent)?, received: count(Field::Received)? })
    }

    fn correspondences(&self) -> Vec<Correspondence> {
        let peers = self.process().fields().filter_map(|(key, _)| match key {
            Type::Integer(key @ 0..) if key % Field::COUNT == 0 => {
                Some((key / Field::COUNT) as ProcessId)
            }
            _ => None,
        });
        peers.filter_map(|peer| self.correspondence(peer)).collect()
    }

    /// Starts to keep count with a process, if there is room. One that stands for several at once
    /// has no counts to speak of.
    fn correspond_with(&mut self, peer: ProcessId, joinable: Type<'t>) {
        let (count, joinable) = match self.correspondence(peer) {
            Some(_) => (Interval::at_least(0).into(), Type::Any(Kinds::BOOLEAN)),
            None if self.correspondences().len() < limits::PEERS => (Type::Integer(0), joinable),
            None => return self.set_process_field(OVERFLOW, Type::Token(0)),
        };
        for (field, value) in
            [(Field::Sent, count), (Field::Received, count), (Field::Joinable, joinable)]
        {
            self.set_process_field(field.of(peer), value);
        }
    }

    /// `self`
    pub(super) fn own_process(&mut self) -> Flow<()> {
        self.write(self.identity().map_or(Type::Any(Kinds::PID), Type::Process))
    }

    /// Takes the value in hand out of the process.
    fn export(&mut self) -> Type<'t> {
        let exported = self.state.exported(self.types, self.in_hand(), self.site.0);
        self.deliver(None);
        exported
    }

    /// `process`
    pub(super) fn spawn(&mut self) -> Flow<NodeId> {
        let (types, program, target) = (self.types, self.env.program, self.target()?);
        let (callee, _, mut arguments) = self.prepare_call()?;
        self.put_by(callee, &arguments);
        let (call, parent) = (self.export(), self.identity());
        let (id, parent, call) = self.shared.mail.process(types, self.site, parent, call);

        // The arguments go to new slots, for a callee that is known only by its signature.
        self.state[slot::HAND] = call;
        (_, arguments) = self.take_up();
        let function =
            name_of(callee).and_then(|name| program.function(name)).filter(|_| arguments.are_known);
        let entry = function.map(|function| {
            let process = if program.footprint(function).uses_process {
                new_process(types, id, parent)
            } else {
                Type::EMPTY
            };
            let mut slots = vec![
                Type::EMPTY,
                types.record(Head::Struct, Type::EMPTY, []),
                process,
                Type::EMPTY,
            ];
            slots.extend(arguments.slots.clone().map(|root| self.state[root]));
            let context = Context {
                function,
                statics_of: function,
                arguments: Some(arguments.slots.len() as u16),
                role: Role::Process,
                is_recovering: self.state.path.is_recovering,
            };
            (context, Entry::Fresh(Box::new(State::with_slots(slots))))
        });
        self.end_with_call(Purpose::Spawn(id, target), callee, arguments, entry)
    }

    /// Goes on after starting a process that can end in these ways.
    pub fn resume_after_spawn(mut self, call: &Call<'t>, exits: &[Exit<Outcome<'t>>]) {
        let Purpose::Spawn(id, target) = call.purpose else { return };
        let has_real_exit =
            exits.iter().any(|it| !it.state.path.is_recovering && it.ending == Ending::Return);
        for Exit { ending, site, state } in
            exits.iter().filter(|it| !has_real_exit || !it.state.path.is_recovering)
        {
            let state = state.unpack();
            let topic = if let Ending::Throw(_) = ending {
                Topic::Exception(id)
            } else {
                Topic::Result(id)
            };
            self.shared.mail.post(
                self.types,
                topic,
                state.exported(self.types, state[slot::HAND], site.0),
            );
        }
        self.shared.coverage.pass(self.site, self.state.path.is_recovering);
        if self.correspondence(id).is_some() || !self.process().get(OVERFLOW).is_empty() {
            self.shared.mail.post(self.types, Topic::Several(id), Type::Token(0));
        }
        if self.identity().is_some() {
            self.correspond_with(id, Type::Boolean(target.is_some()));
        }
        let next = self.started(Type::Process(id), target);
        self.go_on(next);
    }

    pub(super) fn started(&mut self, process: Type<'t>, target: Option<Address>) -> Flow<NodeId> {
        self.state.slots.truncate(self.env.cfg.layout.locals.end as usize);
        self.state.put(slot::HAND, process);
        self.deliver(target);
        self.note_changes();
        Ok(self.node + 1)
    }

    pub(super) fn join(&mut self) -> Flow<()> {
        let (target, process, types) = (self.target()?, self.read(1)?.ty, self.types);
        let has_timeout = self.has_timeout(2);
        if has_timeout {
            self.may_throw_to_handlers(
                types.exception(types.atom(Tag::Exception.name()), Type::Any(Kinds::TEXT)),
            );
        }
        let (result, exceptions) = match process {
            Type::Process(id) => self.join_known(id)?,
            _ => {
                self.may_throw();
                self.may_throw_to_handlers(types.exception(Type::Any(Kinds::ATOM), Type::UNKNOWN));
                match process {
                    Type::Variable(id, _) if target.is_some() => {
                        (self.variable(id, Use::Result), Type::NEVER)
                    }
                    _ if process.head() == Some(Head::Child) => (process.parts()[0], Type::NEVER),
                    _ => (Type::ANY, Type::NEVER),
                }
            }
        };
        if !exceptions.is_never() {
            self.on_fork(|this| {
                if !result.is_never() {
                    this.take_step(false, Doubt::Exception);
                }
                this.state.put(slot::HAND, exceptions);
                this.raise(Cause::Possible, this.site)
            });
        }
        if result.is_never() {
            self.events.lose(self.state.path);
            return Err(Ended);
        }
        self.state.put(slot::HAND, result);
        self.deliver(target);
        Ok(())
    }

    /// The result and the exceptions of a process, which from now on has been joined.
    fn join_known(&mut self, id: ProcessId) -> Flow<(Type<'t>, Type<'t>)> {
        let (me, process) = (self.identity(), self.process());
        let joinable = process.get(Field::Joinable.of(id));
        let is_forgotten = joinable.is_empty()
            && process.get(OVERFLOW).is_empty()
            && me.is_some()
            && self.shared.mail.parent(id) == me;
        let is_itself = me == Some(id) && self.shared.mail.is_single(id);
        if is_itself || is_forgotten || joinable == Type::Boolean(false) {
            let problem = if is_itself { Problem::JoinsItself } else { Problem::CannotBeJoined };
            self.fault(Some(1), problem)?;
            return Ok((Type::ANY, Type::NEVER));
        }
        let crossing =
            Crossing { node: self.node, path: self.state.path, catches: self.handled_tags() };
        self.events.joins.push((crossing, id));
        if let (Type::Boolean(true), Some(me), Some(with)) = (joinable, me, self.correspondence(id))
        {
            self.set_process_field(Field::Joinable.of(id), Type::Boolean(false));
            // A child that has ended with nothing left to read is forgotten, so that paths can meet.
            if self.shared.mail.next_message(self.types, me, with).is_never() {
                for field in [Field::Sent, Field::Received, Field::Joinable] {
                    self.set_process_field(field.of(id), Type::EMPTY);
                }
            }
        }
        Ok((self.shared.mail.read(Topic::Result(id)), self.shared.mail.read(Topic::Exception(id))))
    }

    fn has_timeout(&self, position: usize) -> bool {
        self.instruction.operands[position] != Operand::Timeout(None)
    }

    pub(super) fn send(&mut self) -> Flow<()> {
        let (receiver, message, types) = (self.read(0)?.ty, self.read(1)?, self.types);
        self.take(1, message)?;
        let (message, me) = (self.export(), self.identity());
        if self.state.path.is_recovering {
            return Ok(());
        }
        let Type::Process(to) = receiver else {
            self.shared.mail.post(types, Topic::Stray(None), message);
            return Ok(());
        };
        if me == Some(to) && !self.shared.mail.is_single(to) {
            self.shared.mail.post(types, Topic::Stray(Some(to)), message);
            return Ok(());
        }
        if me == Some(to) && self.correspondence(to).is_none() {
            self.correspond_with(to, Type::EMPTY);
        }
        match me.zip(self.correspondence(to)) {
            Some((me, with)) => {
                self.shared.mail.send(types, me, with, message);
                self.set_process_field(Field::Sent.of(to), with.sent.shifted(1).into());
            }
            None => self.shared.mail.post(types, Topic::Stray(Some(to)), message),
        }
        Ok(())
    }

    pub(super) fn receive(&mut self) -> Flow<()> {
        let (target, types) = (self.target()?, self.types);
        // Each message that can come next, and the correspondent whose count it advances.
        let mut next = Vec::new();
        match self.identity().filter(|_| !self.state.path.is_recovering) {
            // A library's messages come from outside, like its arguments.
            None => next.push((self.state.name(Type::ANY, self.identity().is_none()), None)),
            Some(me) => {
                let (correspondences, has_overflowed) =
                    (self.correspondences(), !self.process().get(OVERFLOW).is_empty());
                let mail = &mut self.shared.mail;
                next.extend(
                    correspondences
                        .into_iter()
                        .map(|it| (mail.next_message(types, me, it), Some(it))),
                );
                let others = [Topic::Stray(Some(me)), Topic::Stray(None)]
                    .into_iter()
                    .chain(has_overflowed.then_some(Topic::Inbox(me)));
                next.push((types.join_all(others.map(|topic| mail.read(topic))), None));
            }
        }
        next.retain(|(message, _)| !message.is_never());
        let has_timeout = self.has_timeout(1);
        let Some(&last) = next.last() else {
            self.record(
                None,
                Problem::NothingSent { has_timeout },
                has_timeout && self.handled_tags().has(Some(Tag::Exception)),
            );
            self.is_unsettled = true;
            self.events.lose(self.state.path);
            if has_timeout {
                self.on_fork(|this| this.raise_kernel(Tag::Exception, Cause::Fault));
            }
            return Err(Ended);
        };
        if has_timeout {
            self.may_throw();
        }
        // How many messages come from those with which no count is kept is not known.
        let is_counted = last.1.is_some_and(|with| with.received.low == with.received.high);
        let may_not_come = !is_counted && self.state.resolve(last.0) != Type::ANY;
        if next.len() > 1 || may_not_come {
            self.take_step(false, Doubt::Timing);
        }
        if may_not_come {
            self.events.lose(self.state.path);
        }
        let digest =
            FxBuildHasher.hash_one((self.node, last.0, self.state.digest_without_process()));
        self.is_idling = !self.events.receipts.insert(digest);
        let accept = |this: &mut Self, (message, from): (Type<'t>, Option<Correspondence>)| {
            if let Some(from) = from {
                this.set_process_field(
                    Field::Received.of(from.peer),
                    from.received.shifted(1).into(),
                );
            }
            this.state.put(slot::HAND, message);
            this.deliver(target);
        };
        for &other in &next[..next.len() - 1] {
            self.on_fork(|this| {
                accept(this, other);
                this.note_changes();
                Ok(this.node + 1)
            });
        }
        accept(self, last);
        Ok(())
    }

    /// `watchdog`
    pub(super) fn set_watchdog(&mut self) -> Flow<()> {
        let (callee, _, arguments) = self.prepare_call()?;
        if !self.process().get(WATCHDOG).kinds().intersects(Kinds::EMPTY) {
            self.fault(None, Problem::SecondWatchdog)?;
        }
        self.put_by(callee, &arguments);
        self.set_process_field(WATCHDOG, self.in_hand());
        self.put_within(Location::Register(Address::Root(slot::PROCESS)), WATCHDOG);
        Ok(())
    }

    /// The tags that a watchdog would take.
    pub(super) fn watched_tags(&self) -> Tags {
        let has_watchdog =
            self.state[slot::PROCESS].record().is_some_and(|it| it.listed(WATCHDOG).is_some());
        if has_watchdog { Tags::CATCHABLE } else { Tags::NONE }
    }

    /// Lets the watchdog, if there is one, take over a process that dies of the exception in hand.
    /// Gives the cause with which the process can still die.
    pub(super) fn wake_watchdog(&mut self, cause: Cause) -> Flow<Cause> {
        let (types, Some(watchdogs)) = (self.types, self.process().listed(WATCHDOG)) else {
            return Ok(cause);
        };
        // What follows from a mistake that is only possible proves nothing of the watchdog.
        let is_mistake = cause == Cause::Fault
            && self
                .in_hand()
                .exception()
                .is_some_and(|it| it.0 == types.atom(Tag::Exception.name()));
        let is_in_doubt = is_mistake && self.state.path.certainty.is_guess();
        let function = Type::Function(self.env.program.module[self.env.cfg.function].name);
        let fields = [
            ("function", function),
            ("exception", self.in_hand()),
            ("parameters", Type::Any(Kinds::VECTOR)),
        ];
        let message = types.record(
            Head::Struct,
            Type::EMPTY,
            fields.map(|(key, value)| (types.atom(key), value)),
        );
        for call in watchdogs.variants().iter().filter_map(|it| it.record()) {
            self.on_fork(|this| {
                if watchdogs.is_union() {
                    this.take_step(false, Doubt::Variant);
                }
                this.state.path.is_recovering |= is_in_doubt;
                this.set_process_field(WATCHDOG, Type::EMPTY);
                this.state.put(slot::HAND, types.with_field(call, Type::Integer(0), message));
                let (callee, arguments) = this.take_up();
                this.request(Purpose::Watchdog, callee, Location::UNKNOWN, arguments)
            });
        }
        // A joiner gets the exception instead, and whether there is one is not known here.
        if self.env.context.role == Role::Main && !watchdogs.is_union() {
            return Err(Ended);
        }
        self.set_process_field(WATCHDOG, Type::EMPTY);
        Ok(Cause::Possible)
    }
}
