//! Blocks, handlers and exceptions.
//!
//! The handlers of a `try` are a record in the state, from each tag to its block. An exception
//! takes the state as it is at the throw to the handler for its tag, or out of the function.

use super::{Cause, Ended, Ending, Flow, Transfer};
use crate::analysis::cfg::{NONE, NodeId, Scope, slot};
use crate::analysis::domain::{Address, Doubt, Fate, Place, StepKind};
use crate::analysis::fault::{Problem, Tags};
use crate::analysis::program::Site;
use crate::ir::{BodyKind, Operand};
use crate::isa::{Kinds, Tag};
use crate::types::{Head, Pointer, Record, Type};

const HAND: Address = Address::Root(slot::HAND);
const CAUGHT: Address = Address::Root(slot::CAUGHT);

impl<'t> Transfer<'_, 't> {
    fn pending_try(&self) -> u32 {
        self.env.cfg.layout.handlers.start
    }

    /// The slot with the handlers of an entered block.
    fn handlers_of(&self, scope: &Scope) -> u32 {
        self.pending_try() + 1 + scope.depth
    }

    /// `try`
    pub(super) fn open_try(&mut self) -> Flow<()> {
        let pending = self.pending_try();
        if self.variant_in(pending).record().is_some() {
            self.fault(None, Problem::PendingTry)?;
        }
        self.state[pending] = self.types.record(Head::Struct, Type::EMPTY, []);
        Ok(())
    }

    fn pending_handlers(&mut self) -> Flow<Record<'t>> {
        let pending = self.variant_in(self.pending_try());
        if pending.is_empty() {
            self.fault(None, Problem::NoTry)?;
        }
        Ok(pending.record().unwrap_or(Record::EMPTY))
    }

    /// `catch`
    pub(super) fn add_handler(&mut self) -> Flow<()> {
        let (handlers, pending) = (self.pending_handlers()?, self.pending_try());
        if let [Operand::Literal(tag) | Operand::Name(tag), Operand::Name(block)] =
            *self.instruction.operands
        {
            let tag = self.types.atom(&self.env.program.module.symbols[tag]);
            self.state[pending] = self.types.with_field(handlers, tag, Type::Function(block));
        }
        Ok(())
    }

    pub(super) fn enter(&mut self) -> Flow<NodeId> {
        let (cfg, pending) = (self.env.cfg, self.pending_try());
        let (handlers, scope) = (self.pending_handlers()?, cfg.entered(self.node));
        let in_force = self.handlers_of(scope);
        self.state[pending] = Type::EMPTY;
        if scope.has_block {
            self.state[in_force] =
                self.types.record(handlers.head, handlers.rest, handlers.fields());
            return Ok(self.node + 1);
        }
        self.havoc_frame();
        for &(_, handler) in &scope.handlers {
            self.on_fork(|this| {
                this.take_step(false, Doubt::Exception);
                this.state[in_force] =
                    this.types.record(handlers.head, handlers.rest, handlers.fields());
                this.state[slot::CAUGHT] = Type::Any(Kinds::EXCEPTION);
                Ok(this.jump(handler, StepKind::Throw))
            });
        }
        Ok(self.jump(scope.after, StepKind::Jump))
    }

    /// What an unknown block could do.
    fn havoc_frame(&mut self) {
        self.havoc_slots(self.env.cfg.layout.parameters.clone());
        self.havoc_slots(self.env.cfg.layout.locals.clone());
        self.havoc_statics();
        self.shared.mail.open(self.types);
    }

    pub(super) fn leave(&mut self) -> Flow<NodeId> {
        let cfg = self.env.cfg;
        self.expect_no_frame()?;
        let Some(scope) = cfg.scopes_around(self.node).next() else {
            if self.env.program.module[cfg.function].kind != BodyKind::Block {
                self.fault(None, Problem::LeaveOutsideBlock)?;
            }
            return Err(Ended);
        };
        self.close(scope);
        Ok(self.jump(scope.after, StepKind::Jump))
    }

    fn close(&mut self, scope: &Scope) {
        let in_force = self.handlers_of(scope);
        self.state[in_force] = Type::EMPTY;
        // An exception that nothing will draw would keep the handler's path apart for good.
        if scope.parent == NONE && !self.env.program.footprint(self.env.cfg.function).draws {
            self.destroy(CAUGHT);
        }
    }

    /// The kernel's tags that a handler of this function, or the watchdog, would take.
    pub(super) fn handled_tags(&self) -> Tags {
        let mut tags = self.watched_tags();
        for scope in self.env.cfg.scopes_around(self.node) {
            let records = self.state[self.handlers_of(scope)];
            for (tag, _) in
                records.variants().iter().filter_map(|it| it.record()).flat_map(Record::fields)
            {
                let Type::Atom(tag) = tag else { continue };
                tags =
                    Tag::from_name(tag.text()).map_or(tags, |tag| tags.with(Tags::of(Some(tag))));
            }
        }
        tags
    }

    /// Like [`Self::may_throw`], where it depends on some values. Those that get past are no longer
    /// any at all.
    pub(super) fn may_throw_for(&mut self, values: impl IntoIterator<Item = Type<'t>>) {
        values.into_iter().for_each(|value| _ = self.state.use_up_freedom(value));
        self.may_throw();
    }

    /// Forks for the exception that the instruction's row lists.
    pub(super) fn may_throw(&mut self) {
        let Some(throws) = self.instruction.row.throws else { return };
        self.on_fork(|this| {
            this.take_step(false, Doubt::Exception);
            this.raise_kernel(throws.tag, Cause::Possible)
        });
    }

    /// Forks for an exception that is too rare to tell callers of.
    pub(super) fn may_throw_to_handlers(&mut self, exception: Type<'t>) {
        let catches =
            |scope: &Scope| self.handlers_for(scope, exception.parts()[0]).0.next().is_some();
        if self.env.cfg.scopes_around(self.node).any(catches) {
            self.on_fork(|this| {
                this.take_step(false, Doubt::Exception);
                this.state.put(slot::HAND, exception);
                this.raise(Cause::Possible, this.site)
            });
        }
    }

    /// Raises one of the kernel's own exceptions, whose value is its message.
    pub(super) fn raise_kernel(&mut self, tag: Tag, cause: Cause) -> Flow<NodeId> {
        self.state.slots.truncate(self.env.cfg.layout.locals.end as usize);
        self.destroy(HAND);
        self.state[slot::HAND] =
            self.types.exception(self.types.atom(tag.name()), Type::Any(Kinds::TEXT));
        self.raise(cause, self.site)
    }

    /// The blocks of a scope that can handle a tag, each with its own tag, and whether it is sure
    /// that one does.
    fn handlers_for(
        &self,
        scope: &Scope,
        tag: Type<'t>,
    ) -> (impl Iterator<Item = (Type<'t>, Type<'t>)> + use<'t>, bool) {
        let records = self.state[self.handlers_of(scope)];
        let records: Vec<_> =
            records.variants().iter().map(|it| it.record().unwrap_or(Record::EMPTY)).collect();
        let is_sure = records.iter().all(|record| record.listed(tag).is_some());
        let all: Vec<_> = records.iter().flat_map(|record| record.fields()).collect();
        (all.into_iter().filter(move |it| it.0 == tag || !tag.is_constant()), is_sure)
    }

    /// Takes the exception in hand, which was thrown at a site, to its handler.
    pub(super) fn raise(&mut self, cause: Cause, site: Site) -> Flow<NodeId> {
        let (types, cfg, exception) =
            (self.types, self.env.cfg, self.state.resolve(self.in_hand()));
        let (tags, value) =
            exception.exception().unwrap_or((Type::Any(Kinds::ATOM), Type::UNKNOWN));
        let tag = self.state.resolve(tags);
        if exception.is_union() || tag.is_union() {
            let each = if tag.is_union() {
                tag.parts().iter().map(|&it| types.exception(it, value)).collect()
            } else {
                exception.parts().to_vec()
            };
            self.take_step(false, Doubt::Variant);
            for exception in each {
                self.on_fork(|this| {
                    this.state[slot::HAND] = exception;
                    this.raise(cause, site)
                });
            }
            return Err(Ended);
        }
        self.drop_frame();
        for scope in cfg.scopes_around(self.node) {
            let (handlers, is_sure) = self.handlers_for(scope, tag);
            let handlers: Vec<_> = handlers.collect();
            if handlers.len() > usize::from(is_sure) {
                self.take_step(false, Doubt::Exception);
            }
            for (caught, block) in handlers {
                self.on_fork(|this| {
                    this.state[slot::HAND] = types.exception(caught, value);
                    this.destroy(CAUGHT);
                    this.relocate(HAND, CAUGHT);
                    match scope.handlers.iter().find(|it| Type::Function(it.0) == block) {
                        Some(&(_, handler)) => Ok(this.jump(handler, StepKind::Throw)),
                        None => {
                            this.havoc_frame();
                            this.close(scope);
                            Ok(this.jump(scope.after, StepKind::Throw))
                        }
                    }
                });
            }
            if is_sure {
                return Err(Ended);
            }
            let in_force = self.handlers_of(scope);
            self.state[in_force] = Type::EMPTY;
        }
        self.unwind(Some(Ending::Throw(cause)), site)
    }

    pub(super) fn throw(&mut self) -> Flow<NodeId> {
        let value = self.read_variant(0)?;
        self.expect_no_frame()?;
        self.take(0, value)?;
        let (types, kinds) = (self.types, value.ty.kinds());
        if kinds != Kinds::EXCEPTION {
            let tag = Tag::OF_VALUES.iter().find(|it| it.0 == kinds);
            let tag = tag.map_or(Type::Any(Kinds::ATOM), |it| types.atom(it.1.name()));
            let can_be_exception = kinds.intersects(Kinds::EXCEPTION);
            self.wrap(tag, if can_be_exception { Type::UNKNOWN } else { self.in_hand() });
        }
        self.raise(Cause::Explicit, self.site)
    }

    /// Makes the value in hand that of a new exception.
    fn wrap(&mut self, tag: Type<'t>, value: Type<'t>) {
        self.state.put_bounded(self.types, slot::HAND, self.types.exception(tag, value));
        self.retarget(HAND, || Fate::Moved(Place::from(slot::HAND).then(Pointer::PAYLOAD)));
    }

    pub(super) fn draw(&mut self) -> Flow<()> {
        let target = self.target()?;
        let caught = self.variant_in(slot::CAUGHT);
        if caught.is_empty() {
            self.fault(None, Problem::NothingCaught)?;
        }
        if caught.exception().is_none() {
            self.state[slot::CAUGHT] = Type::Any(Kinds::EXCEPTION);
        }
        self.relocate(CAUGHT, HAND);
        self.deliver(target);
        Ok(())
    }

    /// `exception`
    pub(super) fn new_exception(&mut self) -> Flow<()> {
        let (target, tag) = (self.target()?, self.read(1)?.ty);
        if self.register(2).is_some() {
            let value = self.read(2)?;
            self.take(2, value)?;
        }
        self.wrap(
            if let Type::Variable(..) = tag { Type::Any(Kinds::ATOM) } else { tag },
            self.in_hand(),
        );
        self.deliver(target);
        Ok(())
    }

    /// `exception_value`
    pub(super) fn take_payload(&mut self) -> Flow<()> {
        let (target, mut exception, types) = (self.target()?, self.read(1)?, self.types);
        let (tag, mut value) =
            exception.ty.exception().unwrap_or((Type::Any(Kinds::ATOM), Type::UNKNOWN));
        if value.is_union() && value.kinds().intersects(Kinds::EMPTY) {
            let cases =
                [types.of_kinds(value, Kinds::ANY), Type::EMPTY].map(|it| types.exception(tag, it));
            value = self.split(&mut exception.location, &cases).parts()[1];
        }
        if value.is_empty() {
            self.fault(Some(1), Problem::NoPayload)?;
            value = Type::ANY;
        } else if value.kinds().intersects(Kinds::EMPTY) {
            self.may_throw();
        }
        self.state.put(slot::HAND, types.of_kinds(value, Kinds::ANY));
        // The message of one of the kernel's own exceptions can be taken again and again.
        let is_message =
            value == Type::Any(Kinds::TEXT) && !types.includes(tag, types.atom(Tag::Text.name()));
        if !is_message {
            let left = if value == Type::UNKNOWN { value } else { Type::EMPTY };
            self.state.write(types, &mut exception.location, types.exception(tag, left));
        }
        self.retarget_part(exception.location, Pointer::PAYLOAD, &Fate::Moved(slot::HAND.into()));
        self.deliver(target);
        Ok(())
    }
}
