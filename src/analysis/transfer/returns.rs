//! How a function begins and ends.

use super::calls::Purpose;
use super::{Cause, Edge, Ended, Ending, Exit, Flow, Role, Transfer};
use crate::analysis::cfg::{NodeId, slot};
use crate::analysis::domain::{Address, Doubt, Fate, Location, StepKind, is_shared};
use crate::analysis::fault::Problem;
use crate::analysis::program::Site;
use crate::ir::BodyKind;
use crate::symbol::Symbol;
use crate::types::{Interval, Pointer, Type};

const HAND: Address = Address::Root(slot::HAND);

/// How a function can end once its deferred calls are made. `None` is a tail call.
const ENDINGS: [Option<Ending>; 5] = [
    None,
    Some(Ending::Return),
    Some(Ending::Throw(Cause::Explicit)),
    Some(Ending::Throw(Cause::Fault)),
    Some(Ending::Throw(Cause::Possible)),
];

impl<'t> Transfer<'_, 't> {
    /// Makes a whole state of what a caller hands over.
    pub fn begin(&mut self) {
        let (layout, context) = (&self.env.cfg.layout, self.env.context);
        let given = self.state.slots.len() as u32;
        if given > layout.parameters.end {
            self.state.destroy_slots(self.types, layout.parameters.end..given, self.site.0);
        }
        let unlisted = if context.arguments.is_some() { Type::EMPTY } else { Type::UNKNOWN };
        self.state.slots.resize(layout.parameters.end as usize, unlisted);
        self.state.slots.resize(layout.locals.end as usize, Type::EMPTY);
        self.state.path.is_recovering = context.is_recovering;
        let closure = std::mem::replace(&mut self.state[slot::HAND], Type::EMPTY);
        if context.role == Role::Fragment {
            self.state.registers = u32::MAX;
            self.havoc_slots(layout.locals.clone());
            if self.env.program.module[context.function].kind == BodyKind::Block {
                self.havoc_slots(layout.frame..layout.handlers.start + 1);
                self.havoc_slots(layout.arguments.clone());
            }
        } else if layout.has_closure() {
            self.state[layout.closure] = closure;
            self.unpack_closure();
        }
    }

    /// `return`
    pub(super) fn return_result(&mut self) -> Flow<NodeId> {
        let layout = &self.env.cfg.layout;
        let (result, function) = (Address::Root(layout.local(0)), self.env.cfg.function);
        let is_main = self.env.context.role == Role::Main;
        let value = if is_main { self.variant_in(layout.local(0)) } else { self.state.get(result) };
        self.expect_no_frame()?;
        if is_main && value.is_empty() {
            self.fault(None, Problem::MainWithoutResult)?;
        }
        // A closure keeps its register 0 if its caller wants no result, so that is left a copy.
        if is_shared(&value) || layout.has_closure() && self.env.cfg.node(0).live & 1 != 0 {
            let address = self.unshare(result);
            self.state.put(slot::HAND, self.state.get(address));
        } else {
            self.relocate(result, HAND);
        }
        self.check_result(self.env.program.module[function].name)?;
        self.unwind(Some(Ending::Return), self.site)
    }

    /// A function that is declared to give nothing may leave anything in its register 0.
    fn check_result(&mut self, function: Symbol) -> Flow<()> {
        let declared = self.env.signatures.declared(function).map(|known| known.signature.result);
        if let Some(declared) = declared.filter(|declared| !declared.is_empty())
            && !self.check_declared(function, None, self.in_hand(), declared)?
        {
            self.state[slot::HAND] = Type::ANY;
        }
        Ok(())
    }

    pub(super) fn tail_call(&mut self) -> Flow<NodeId> {
        let (callee, location, arguments) = self.prepare_call()?;
        if self.env.cfg.epilogue.is_some() {
            self.put_by(callee, &arguments);
            return self.unwind(None, self.site);
        }
        // A closure that lies in the frame outlives it for the length of the call.
        let layout = &self.env.cfg.layout;
        let is_outside = location
            .root()
            .is_some_and(|root| !(slot::PARAMETERS..layout.locals.end).contains(&root));
        self.state.put(slot::HAND, callee);
        self.destroy_frame(self.site, false);
        let callee = std::mem::replace(&mut self.state[slot::HAND], Type::EMPTY);
        self.request(
            Purpose::Tail,
            callee,
            if is_outside { location } else { Location::UNKNOWN },
            arguments,
        )
    }

    pub(super) fn halt(&mut self) -> Flow<NodeId> {
        self.exit(Ending::Halt, self.site)
    }

    /// Ends the function with what is in hand, once its deferred calls are made.
    pub(super) fn unwind(&mut self, ending: Option<Ending>, site: Site) -> Flow<NodeId> {
        let (cfg, deferred) = (self.env.cfg, self.env.cfg.layout.deferred);
        match cfg.epilogue.filter(|_| !self.state[deferred].is_empty()) {
            Some(epilogue) => {
                let code = ENDINGS.iter().position(|&it| it == ending).unwrap_or(0);
                self.state[deferred + 1] = Type::Token(code as u32);
                self.state.slots
                    [cfg.layout.handlers.start as usize..cfg.layout.handlers.end as usize]
                    .fill(Type::EMPTY);
                self.relocate(HAND, Address::Root(deferred + 2));
                Ok(self.jump(epilogue, StepKind::Jump))
            }
            None => self.end(ending, site),
        }
    }

    /// Makes the latest deferred call that is left, or else ends the function.
    pub(super) fn epilogue(&mut self) -> Flow<NodeId> {
        let (types, cfg, deferred) = (self.types, self.env.cfg, self.env.cfg.layout.deferred);
        let (mut list, code) =
            (Location::Register(Address::Root(deferred)), self.variant_in(deferred + 1));
        let calls = self.variant_in(deferred).vector();
        let lengths = calls.and_then(|it| it.length.interval()).unwrap_or(Interval::new(0, 0));
        let Some(calls) = calls.filter(|_| lengths.high > 0 && (lengths.low > 0 || self.guess()))
        else {
            let left =
                self.shared.traces.steps(self.state.path.trace).find(|step| step.from != self.node);
            let left = left.map_or(self.node, |step| step.from);
            self.state[deferred] = Type::EMPTY;
            self.relocate(Address::Root(deferred + 2), HAND);
            let Type::Token(code) = code else { return Err(Ended) };
            return self.end(ENDINGS[code as usize], cfg.site(left));
        };
        let (call, step, left) = match calls.items {
            [earlier @ .., last] if calls.is_exact() => {
                (*last, Type::Integer(earlier.len() as i64), types.tuple(earlier))
            }
            _ => {
                let call = self.state.join_values(types, calls.elements());
                let length = lengths.shifted(-1).meet(Interval::at_least(0));
                (call, Pointer::SOME_ELEMENT, types.vector(&[], call, length.into()))
            }
        };
        self.state.write(types, &mut list, left);
        for &variant in call.variants() {
            self.on_fork(|this| {
                if call.is_union() {
                    this.take_step(false, Doubt::Variant);
                }
                this.state.put(slot::HAND, variant);
                this.retarget_part(list, step, &Fate::Moved(slot::HAND.into()));
                let (callee, arguments) = this.take_up();
                this.request(Purpose::Deferred, callee, Location::UNKNOWN, arguments)
            });
        }
        Err(Ended)
    }

    fn end(&mut self, ending: Option<Ending>, site: Site) -> Flow<NodeId> {
        self.destroy_frame(site, true);
        let Some(ending) = ending else {
            let (callee, arguments) = self.take_up();
            return self.request(Purpose::Tail, callee, Location::UNKNOWN, arguments);
        };
        self.exit(ending, site)
    }

    fn destroy_frame(&mut self, site: Site, has_arguments: bool) {
        let layout = &self.env.cfg.layout;
        self.pack_closure();
        if has_arguments {
            return self.state.destroy_slots(
                self.types,
                slot::PARAMETERS..layout.locals.end,
                site.0,
            );
        }
        self.state.destroy_slots(self.types, slot::PARAMETERS..layout.arguments.start, site.0);
        self.state.destroy_slots(self.types, layout.locals.clone(), site.0);
    }

    /// Leaves the function, whose frame is gone.
    pub(super) fn exit(&mut self, ending: Ending, site: Site) -> Flow<NodeId> {
        let Ending::Throw(cause) = ending else {
            if ending == Ending::Halt {
                self.state.slots.fill(Type::EMPTY);
            } else if site != self.site && Some(self.node) != self.env.cfg.epilogue {
                self.check_result(self.env.program.module[self.env.cfg.function].name)?;
            }
            return self.leave_with(ending, site);
        };
        if cause == Cause::Explicit {
            self.check_throw()?;
        }
        let is_last = matches!(self.env.context.role, Role::Main | Role::Process);
        let cause = if is_last { self.wake_watchdog(cause)? } else { cause };
        self.leave_with(Ending::Throw(cause), site)
    }

    /// A declaration that lists tags must list each one that a `throw` lets out.
    fn check_throw(&mut self) -> Flow<()> {
        let function = self.env.program.module[self.env.cfg.function].name;
        if let Some((Type::Atom(tag), _)) = self.in_hand().exception()
            && let Some(known) = self.env.signatures.declared(function)
            && !known.signature.throws_unknown
            && !known.signature.throws.is_empty()
            && !known.signature.throws.contains(&tag)
        {
            self.fault(None, Problem::UndeclaredThrow { function, tag })?;
        }
        Ok(())
    }

    pub(super) fn leave_with(&mut self, ending: Ending, site: Site) -> Flow<NodeId> {
        if ending != Ending::Throw(Cause::Possible) {
            self.events.end(self.state.path);
        }
        let mut state = self.take_state();
        if !self.env.program.footprint(self.env.cfg.function).draws {
            state[slot::CAUGHT] = Type::EMPTY;
        }
        state.finish();
        self.edges.push(Edge::Exit(Exit { ending, site, state }));
        Err(Ended)
    }
}
