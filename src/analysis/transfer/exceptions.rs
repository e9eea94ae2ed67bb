//! Throwing, handlers, blocks and exception values.

use super::containers::PartFate;
use super::frames::close_frame;
use super::operands::Target;
use crate::analysis::fault::{Problem, Step, StepKind};
use crate::analysis::flow::Handler;
use crate::analysis::run::Run;
use crate::analysis::summary::{Effects, Throws};
use crate::analysis::value::{Provenance, Value};
use crate::isa::Tag;
use crate::symbol::Symbol;
use crate::types::{Detail, Exception, Fate, Key, Kinds, Type};

/// Whether an exception can really be raised, or we just cannot rule it out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Likelihood {
    Real,
    Doubtful,
}

fn raised_by_kernel(tag: Tag) -> Exception {
    Exception { tag: Some(tag.into()), payload: Type::of(Kinds::TEXT), from_kernel: true }
}

impl<'r> Run<'r, '_> {
    fn handler_for(&self, tag: Symbol) -> Option<&'r Handler> {
        let flow = self.flow;
        flow.handlers(self.at.node)
            .iter()
            .find(|handler| handler.tag == tag && !flow.is_within(self.at.node, handler))
    }

    /// Whether a handler of this function catches the tag here.
    pub(super) fn catches(&self, tag: Symbol) -> bool {
        self.handler_for(tag).is_some()
    }

    /// Notes that the kernel can raise `tag` here, on some values.
    #[inline]
    pub(super) fn raise_kernel(&mut self, tag: Tag) {
        match self.handler_for(tag.into()) {
            Some(handler) => self.hand_over(handler, raised_by_kernel(tag), Likelihood::Real),
            None => self.outcome.throws.kernel.insert(tag),
        }
    }

    /// Notes that the kernel raises `tag` here if a value of unknown type has the wrong one.
    #[inline]
    pub(super) fn may_raise(&mut self, tag: Tag) {
        match self.handler_for(tag.into()) {
            Some(handler) => self.hand_over(handler, raised_by_kernel(tag), Likelihood::Doubtful),
            None => self.outcome.throws.doubtful.insert(tag),
        }
    }

    /// Notes that anything at all may be thrown here.
    pub(super) fn raise_unknown(&mut self) {
        self.outcome.throws.unknown = true;
        let (flow, node) = (self.flow, self.at.node);
        for handler in flow.handlers(node).iter().filter(|handler| !flow.is_within(node, handler)) {
            let kinds = Tag::OF_VALUES
                .iter()
                .find(|&&(_, tag)| handler.tag == tag.into())
                .map_or(Kinds::ANY | Kinds::EMPTY, |&(kind, _)| kind);
            self.hand_over(
                handler,
                Exception {
                    tag: Some(handler.tag),
                    payload: Type::of(kinds),
                    from_kernel: kinds.contains(Kinds::EMPTY),
                },
                Likelihood::Doubtful,
            );
        }
    }

    /// Notes that `exception` is thrown here. Returns whether it leaves the function.
    fn raise(&mut self, exception: Exception) -> bool {
        match exception.tag.map(|tag| self.handler_for(tag)) {
            Some(Some(handler)) => {
                self.hand_over(handler, exception, Likelihood::Real);
                return false;
            }
            Some(None) => self
                .outcome
                .throws
                .add(Exception { payload: exception.payload.unlinked(), ..exception }),
            None => self.raise_unknown(),
        }
        true
    }

    /// Notes that a call here can throw these.
    #[inline]
    pub(super) fn raise_all(&mut self, throws: &Throws) {
        if self.flow.handlers(self.at.node).is_empty() {
            self.outcome.throws.kernel.extend(throws.kernel);
            self.outcome.throws.doubtful.extend(throws.doubtful);
        } else {
            throws.kernel.iter().for_each(|tag| self.raise_kernel(tag));
            throws.doubtful.iter().for_each(|tag| self.may_raise(tag));
        }
        for exception in &throws.thrown {
            self.raise(exception.clone());
        }
        if throws.unknown {
            self.raise_unknown();
        }
    }

    /// Carries the registers, as they are now, to a handler.
    fn hand_over(&mut self, handler: &Handler, exception: Exception, likelihood: Likelihood) {
        if !self.is_live {
            return;
        }
        let (site, onward) = (self.at.site, self.state.clone());
        if self.state.get(self.layout.frame).ty.has_value() {
            close_frame(&mut self.state, &self.layout, site);
        }
        self.state.set(self.layout.caught, self.made(Type::exception(exception)));
        if handler.entry.is_none() {
            self.run_hidden_block();
        } else if likelihood == Likelihood::Doubtful {
            self.state.weaken(self.layout.locals.end);
        }
        let state = std::mem::replace(&mut self.state, onward);
        self.send_to(
            handler.entry.unwrap_or(handler.leave_to),
            state,
            Some(Step { site, kind: StepKind::Throw }),
        );
    }

    /// A block that we cannot see inside may do anything to the function's registers.
    fn run_hidden_block(&mut self) {
        let layout = &self.layout;
        let slots = Vec::from_iter(
            layout
                .parameters
                .clone()
                .chain(layout.frame..layout.deferred.start)
                .chain(layout.locals.clone()),
        );
        self.state.forget(&slots, |_| Type::ANYTHING);
        self.suffer(Effects::ALL);
    }

    pub(super) fn throw(&mut self) {
        let thrown = self.fetch(0);
        self.forbid_frame();
        let value = self.take(0, &thrown);
        self.state.release(&value, Fate::Lost);
        self.outcome.effects |= Effects::DIVERGES;
        let ty = thrown.ty.unlinked();
        let wrapped = |&(kind, tag): &(Kinds, Tag)| Exception {
            tag: Some(tag.into()),
            payload: ty.narrowed(kind),
            from_kernel: false,
        };
        let exceptions = match ty.detail() {
            Detail::Exception(exception) => vec![Exception::clone(exception)],
            _ if ty.possible().intersects(Kinds::UNCOPYABLE | Kinds::OBJECT | Kinds::CLASS) => {
                Vec::new()
            }
            _ => Tag::OF_VALUES
                .iter()
                .filter(|(kind, _)| ty.possible().contains(*kind))
                .map(wrapped)
                .collect(),
        };
        if exceptions.is_empty() {
            self.raise_unknown();
        }
        let sole_tag = exceptions
            .first()
            .filter(|_| exceptions.len() == 1)
            .and_then(|exception| exception.tag);
        let mut escapes = exceptions.is_empty();
        for exception in exceptions {
            escapes |= self.raise(exception);
        }
        if escapes {
            sole_tag.inspect(|&tag| self.root.note_escape(self.at.site, tag));
            // Where the tag is unknown, any handler here may be the one that takes over.
            if sole_tag.is_some() || self.flow.handlers(self.at.node).is_empty() {
                self.check_deferred();
            }
        }
        self.is_live = false;
    }

    pub(super) fn open_try(&mut self) {
        self.depend_on(self.layout.pending_try);
        let Value { ty, provenance, .. } = self.state.get(self.layout.pending_try);
        if !ty.misfit(Kinds::EMPTY).is_none() {
            self.fault(
                None,
                Problem::PendingTry(*provenance),
                Some(Tag::Exception),
                !ty.possible().contains(Kinds::EMPTY),
            );
        }
        self.state.set(self.layout.pending_try, self.made(Type::boolean(None)));
    }

    /// A `try` outlives the function that opened it, and makes the process's next one fail.
    pub(super) fn note_pending_try(&mut self) {
        if self.flow.census.handles_exceptions {
            let Value { ty, provenance, .. } = self.state.get(self.layout.pending_try);
            if !ty.misfit(Kinds::EMPTY).is_none() {
                self.lint(None, Problem::UnusedTry(*provenance));
            }
        }
    }

    pub(super) fn require_try(&mut self) {
        self.depend_on(self.layout.pending_try);
        let pending = &self.state.get(self.layout.pending_try).ty;
        if !pending.misfit(Kinds::ANY).is_none() {
            self.fault(None, Problem::NoTry, None, !pending.has_value());
            self.state.set(self.layout.pending_try, self.made(Type::boolean(None)));
        }
    }

    pub(super) fn enter(&mut self) {
        self.require_try();
        self.state.set(self.layout.pending_try, Value::initial(Type::EMPTY));
        match self.flow.node(self.at.node).entered {
            Some(block) => {
                self.go_to(block, Some(Step { site: self.at.site, kind: StepKind::Enter }))
            }
            None => {
                self.run_hidden_block();
                self.raise_unknown();
            }
        }
    }

    pub(super) fn leave(&mut self) {
        match self.flow.instance_of(self.at.node).leave_to {
            Some(after_enter) => self.go_to(after_enter, None),
            None if self.is_block() => self.forbid_frame(),
            None => self.fault(None, Problem::LeaveOutsideBlock, Some(Tag::Exception), true),
        }
        self.is_live = false;
    }

    pub(super) fn draw(&mut self, target: Target) -> Option<Value> {
        self.depend_on(self.layout.caught);
        let Value { ty, provenance, .. } = self
            .state
            .set(self.layout.caught, Value::new(Type::EMPTY, Provenance::Emptied(self.at.site)));
        if target == Target::Void {
            return None;
        } else if !ty.misfit(Kinds::ANY).is_none() {
            self.fault(None, Problem::NothingCaught(provenance), None, !ty.has_value());
        }
        Some(self.fresh(if self.root.program.has_objects {
            Type::UNKNOWN
        } else {
            ty.corrected(Kinds::EXCEPTION)
        }))
    }

    pub(super) fn make_exception(&mut self) -> Value {
        let (tag, payload) = (self.fetch(1), self.fetch(2));
        let tag = self.by_value(&tag).as_literal();
        let payload = self.take(2, &payload);
        let payload = self.state.lose(payload);
        self.made(Type::exception(Exception { tag, payload, from_kernel: false }))
    }

    pub(super) fn take_payload(&mut self) -> Value {
        let holder = self.fetch(1);
        let Detail::Exception(exception) = holder.ty.detail() else {
            self.raise_kernel(Tag::EmptyException);
            return self.fresh(Type::UNKNOWN);
        };
        if !exception.payload.misfit(Kinds::ANY).is_none() {
            self.fault(
                Some(1),
                Problem::NoPayload,
                Some(Tag::EmptyException),
                !exception.payload.has_value(),
            );
        } else if exception.payload.possible().contains(Kinds::EMPTY) {
            self.may_raise(Tag::EmptyException);
        }
        let mut value = self.part_of(&holder, exception.payload.narrowed(Kinds::ANY));
        let left =
            if exception.from_kernel { Type::of(Kinds::TEXT | Kinds::EMPTY) } else { Type::EMPTY };
        self.update_container(
            &holder,
            holder.ty.with_part(&[Key(0)], left),
            &mut value,
            None,
            |_| PartFate::Lost,
        );
        value
    }
}
