//! Calls: what is checked before one, and how the caller goes on after it.
//!
//! A call leaves as an [`Edge::Call`]. Whoever runs the edges then either gives each of the callee's
//! exits to [`Transfer::resume`], or has the call [assumed](Transfer::assume_call).

use super::frames::Arguments;
use super::matching::Fit;
use super::{Context, Edge, Ended, Ending, Exit, Flow, Matcher, Role, Transfer};
use crate::analysis::cfg::{NodeId, slot};
use crate::analysis::domain::{
    Address, Doubt, Handover, Link, Location, Outcome, ProcessId, Snapshot, State, StepKind,
};
use crate::analysis::events::{Crossing, Detail};
use crate::analysis::fault::Problem;
use crate::analysis::program::Site;
use crate::ir::{BodyId, Operand, Set};
use crate::isa::{Kinds, Op};
use crate::limits;
use crate::symbol::Symbol;
use crate::types::{Head, Parts, Pointer, Type};

#[derive(Debug)]
pub struct Call<'t> {
    pub crossing: Crossing,
    pub purpose: Purpose,
    /// A function, a closure, or what little is known of one.
    pub callee: Type<'t>,
    pub arguments: Arguments,
    /// How the callee starts, if its body is known.
    pub entry: Option<(Context, Entry<'t>)>,
}

#[derive(Debug)]
pub enum Entry<'t> {
    /// With what it can reach of the caller's state.
    Handover(Handover<'t>),
    /// In a new process.
    Fresh(Box<State<'t>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The caller goes on with the result, in this register.
    Result(Option<Address>),
    /// The callee's ending is the caller's.
    Tail,
    /// The same, but there is no further watchdog if it dies.
    Watchdog,
    Deferred,
    /// The caller goes on at once, with the new process in this register.
    Spawn(ProcessId, Option<Address>),
}

pub(super) fn name_of(callee: Type<'_>) -> Option<Symbol> {
    match (callee, callee.head()) {
        (Type::Function(name), _) | (_, Some(Head::Closure(name))) => Some(name),
        _ => None,
    }
}

impl<'t> Transfer<'_, 't> {
    /// The function that the instruction's last operand names, where it lies, and its arguments.
    pub(super) fn prepare_call(&mut self) -> Flow<(Type<'t>, Location<'t>, Arguments)> {
        let position = self.instruction.operands.len() - 1;
        let (callee, location) = match self.instruction.operands[position] {
            Operand::Name(name) => (Type::Function(name), Location::UNKNOWN),
            _ => self.read(position).map(|value| (value.ty, value.location))?,
        };
        let name = name_of(callee);
        let is_watchdog = self.instruction.op == Op::Watchdog;
        let arguments = self.close_frame(name, is_watchdog.into())?;
        // Which function a method is depends on the class of its object.
        if self.instruction.op == Op::Msg {
            return Ok((Type::ANY, Location::UNKNOWN, arguments));
        }
        if let Some(name) =
            name.filter(|&name| self.instruction.op != Op::Call && self.env.program.is_native(name))
        {
            self.fault(Some(position), Problem::NativeUse(name))?;
        }
        if let Some(name) = name.filter(|_| arguments.are_known && !is_watchdog) {
            self.check_arguments(name, &arguments)?;
        }
        Ok((callee, location, arguments))
    }

    fn check_arguments(&mut self, function: Symbol, arguments: &Arguments) -> Flow<()> {
        let Some(known) = self.env.signatures.declared(function) else { return Ok(()) };
        for ((number, root), &declared) in
            (0..).zip(arguments.slots.clone()).zip(&known.signature.parameters)
        {
            if !self.check_declared(function, Some(number), self.state[root], declared)? {
                self.state[root] = Type::ANY;
            }
        }
        Ok(())
    }

    /// Checks an argument or a result against its declaration, and says whether it can fit.
    pub(super) fn check_declared(
        &mut self,
        function: Symbol,
        slot: Option<u16>,
        value: Type<'t>,
        declared: Type<'t>,
    ) -> Flow<bool> {
        let found = self.state.describe(self.types, value);
        let problem = || Problem::Undeclared { function, slot, found, declared };
        match Matcher::new(self.types, &mut self.shared.variables).fit(declared, found) {
            Fit::Yes => {}
            Fit::Partly => self.on_fork(|this| {
                this.take_step(false, Doubt::Variant);
                this.fault(None, problem()).and(Err(Ended))
            }),
            Fit::No => return self.fault(None, problem()).map(|()| false),
        }
        Ok(true)
    }

    pub(super) fn call(&mut self) -> Flow<NodeId> {
        // The frame is used up by the time that the result comes.
        let is_into_frame = self.register(0).is_some_and(|it| it.set == Set::Arguments);
        let target = if is_into_frame { None } else { self.target()? };
        let (callee, location, arguments) = self.prepare_call()?;
        if is_into_frame {
            self.fault(Some(0), Problem::NoFrame)?;
        }
        self.request(Purpose::Result(target), callee, location, arguments)
    }

    pub(super) fn defer(&mut self) -> Flow<()> {
        let mut list = Location::Register(Address::Root(self.env.cfg.layout.deferred));
        let earlier = self.variant_in(self.env.cfg.layout.deferred);
        let (callee, _, arguments) = self.prepare_call()?;
        self.put_by(callee, &arguments);
        let (types, call) = (self.types, self.in_hand());
        let (list_now, step) = match self.value_at(list).ty.vector() {
            None if earlier.is_empty() => (types.tuple(&[call]), Type::Integer(0)),
            None => (earlier, Pointer::SOME_ELEMENT),
            Some(calls) if calls.is_exact() && calls.items.len() < limits::ITEMS => {
                let items: Parts<'t> = calls.items.iter().copied().chain([call]).collect();
                (types.tuple(&items), calls.length)
            }
            Some(calls) => {
                let rest = self.state.join_values(types, [calls.rest, call]);
                (
                    types.vector(calls.items, rest, self.state.plus(calls.length, 1)),
                    Pointer::SOME_ELEMENT,
                )
            }
        };
        self.state.write(types, &mut list, list_now);
        self.put_within(list, step);
        Ok(())
    }

    /// Ends the state with a call. A closure lies at `location`.
    pub(super) fn request(
        &mut self,
        purpose: Purpose,
        callee: Type<'t>,
        location: Location<'t>,
        arguments: Arguments,
    ) -> Flow<NodeId> {
        let (program, cfg) = (self.env.program, self.env.cfg);
        let function =
            name_of(callee).and_then(|name| program.function(name)).filter(|_| arguments.are_known);
        let closure = callee.record().map(|_| {
            // A closure in no known place is called from a slot of its own.
            let location = if location.root().is_some() {
                location
            } else {
                self.state.slots.push(callee);
                Location::Register(Address::Root(self.state.slots.len() as u32 - 1))
            };
            self.pointer_to(location)
        });
        if let (Purpose::Result(_), Some(next)) = (purpose, cfg.nodes.get(self.node as usize + 1)) {
            // What the caller will never read again must not make its callee's context differ.
            self.state.put(slot::HAND, closure.unwrap_or(Type::EMPTY));
            self.state.tidy(cfg.layout.locals.start, next.live | cfg.node(self.node).live);
            self.state[slot::HAND] = Type::EMPTY;
        }
        let entry = function.map(|function| {
            let (context, handover) = self.handover(function, purpose, closure, &arguments);
            (context, Entry::Handover(handover))
        });
        self.end_with_call(purpose, callee, arguments, entry)
    }

    #[inline]
    pub(super) fn end_with_call(
        &mut self,
        purpose: Purpose,
        callee: Type<'t>,
        arguments: Arguments,
        entry: Option<(Context, Entry<'t>)>,
    ) -> Flow<NodeId> {
        let catches = if let Purpose::Result(_) = purpose {
            self.handled_tags()
        } else {
            self.watched_tags()
        };
        let crossing = Crossing { node: self.node, path: self.state.path, catches };
        let call = Box::new(Call { crossing, purpose, callee, arguments, entry });
        let state = self.take_state();
        self.edges.push(Edge::Call { call, state });
        self.is_unsettled = true;
        Err(Ended)
    }

    fn handover(
        &self,
        function: BodyId,
        purpose: Purpose,
        closure: Option<Type<'t>>,
        arguments: &Arguments,
    ) -> (Context, Handover<'t>) {
        let (program, caller) = (self.env.program, self.env.context);
        let (footprint, body) = (program.footprint(function), &program.module[function]);
        let is_tail = purpose == Purpose::Tail;
        let inherits_statics = is_tail && footprint.statics.is_some();
        let statics = match &footprint.statics {
            Some(_) if inherits_statics => Address::STATIC_KEYS,
            Some(ranks) => Address::static_keys(ranks),
            None => 0..0,
        };
        let inherits_registers =
            is_tail && closure.is_none() && body.code.at(0).allocated().is_none();
        let context = Context {
            function,
            statics_of: if inherits_statics { caller.statics_of } else { function },
            arguments: Some(arguments.slots.len() as u16),
            role: if inherits_registers { Role::Fragment } else { Role::Callee },
            is_recovering: self.state.path.is_recovering,
        };
        let handover = Handover {
            arguments: arguments.slots.clone(),
            closure,
            statics,
            globals: footprint.uses_globals,
            process: footprint.uses_process,
            caught: footprint.draws,
        };
        (context, handover)
    }

    /// Goes on after a callee that started in `entry` has taken one of its exits. `can_work` says
    /// whether the callee does anything but fail.
    pub fn resume(
        mut self,
        call: &Call<'t>,
        link: &Link<'t>,
        entry: &Snapshot<'t>,
        exit: &Exit<Outcome<'t>>,
        can_work: bool,
    ) {
        let is_recovering = self.state.path.is_recovering;
        let mut last = self.shared.pool.take();
        last.restore_outcome(&exit.state);
        self.state.take_back(self.types, link, entry, &last);
        self.shared.pool.give(last);
        let path = &mut self.state.path;
        path.certainty = path.certainty.then(exit.state.path.certainty);
        path.is_recovering |= exit.state.path.is_recovering;
        let next = self.after_call(call, exit.ending, Some(exit.site));
        if can_work && !self.is_unsettled {
            self.shared.coverage.pass(self.site, is_recovering);
        }
        self.go_on(next);
    }

    /// Goes on with a callee's result or exception in hand.
    pub(super) fn after_call(
        &mut self,
        call: &Call<'t>,
        ending: Ending,
        ended_at: Option<Site>,
    ) -> Flow<NodeId> {
        self.state.slots.truncate(self.env.cfg.layout.locals.end as usize);
        let site = ended_at.unwrap_or(self.site);
        match (call.purpose, ending) {
            (_, Ending::Halt) => self.exit(Ending::Halt, site),
            (Purpose::Tail, _) => self.exit(ending, site),
            (Purpose::Watchdog, _) => self.leave_with(ending, site),
            (Purpose::Deferred, Ending::Return) => {
                self.deliver(None);
                Ok(self.jump(self.node, StepKind::Jump))
            }
            // No handler can take an exception out of a deferred call.
            (Purpose::Deferred, _) => Err(Ended),
            (_, Ending::Throw(cause)) => self.raise(cause, site),
            (Purpose::Result(target) | Purpose::Spawn(_, target), Ending::Return) => {
                let result = self.in_hand();
                let problem =
                    || Problem::NoResult { function: name_of(call.callee), returned_at: ended_at };
                if target.is_some() && result.is_empty() {
                    self.fault(Some(0), problem())?;
                    self.state[slot::HAND] = Type::ANY;
                } else if target.is_some() && result.kinds().intersects(Kinds::EMPTY) {
                    if result.is_union() {
                        self.on_fork(|this| {
                            this.take_step(false, Doubt::Variant);
                            this.fault(Some(0), problem()).and(Err(Ended))
                        });
                    }
                    self.state[slot::HAND] = self.types.of_kinds(result, Kinds::ANY);
                }
                self.deliver(target);
                if self.shared.notes.detail != Detail::None {
                    self.note_changes();
                }
                Ok(self.node + 1)
            }
        }
    }
}
