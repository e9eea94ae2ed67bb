//! The pending frame, and calls that are put by for later.

use std::ops::Range;

use super::{Flow, Transfer};
use crate::analysis::cfg::slot;
use crate::analysis::domain::{Address, Fate, Location, Place};
use crate::analysis::fault::Problem;
use crate::ir::Set;
use crate::isa::Kinds;
use crate::symbol::Symbol;
use crate::types::{Head, Type};

/// In a call that is put by, the arguments are fields under their numbers. These are the others.
const CALLEE: Type<'_> = Type::Integer(-1);
const COUNT: Type<'_> = Type::Integer(-2);

/// The slots that hold a call's arguments.
#[derive(Clone, Debug)]
pub struct Arguments {
    pub slots: Range<u32>,
    /// Whether there are exactly that many. After a mistake, the frame is not known.
    pub are_known: bool,
}

impl<'t> Transfer<'_, 't> {
    /// `frame`
    pub(super) fn open_frame(&mut self) -> Flow<()> {
        self.expect_no_frame()?;
        let size = self.instruction.operands[0].count().unwrap_or(0);
        self.state[self.env.cfg.layout.frame] = Type::Token(size.into());
        Ok(())
    }

    #[inline]
    pub(super) fn expect_no_frame(&mut self) -> Flow<()> {
        let frame = self.variant_in(self.env.cfg.layout.frame);
        if !frame.is_empty() {
            if !frame.kinds().intersects(Kinds::EMPTY) {
                self.fault(None, Problem::PendingFrame)?;
            }
            self.drop_frame();
        }
        Ok(())
    }

    pub(super) fn drop_frame(&mut self) {
        let layout = &self.env.cfg.layout;
        self.state[layout.frame] = Type::EMPTY;
        self.state.destroy_slots(self.types, layout.arguments.clone(), self.site.0);
    }

    /// A frame within a frame, or a mistyped slot, leaves a frame or a slot missing later on. That
    /// is the same mistake.
    fn follows_frame_fault(&self) -> bool {
        let last = self.events.faults.last().filter(|_| self.state.path.is_recovering);
        last.is_some_and(|it| {
            matches!(
                it.problem,
                Problem::PendingFrame
                    | Problem::SlotFilledTwice
                    | Problem::OutOfRange { set: Set::Arguments, .. }
            )
        })
    }

    /// The size of the pending frame, unless that is unknown.
    pub(super) fn frame_size(&mut self, operand: Option<usize>) -> Flow<Option<u16>> {
        let frame = self.env.cfg.layout.frame;
        match self.variant_in(frame) {
            Type::Token(size) => return Ok(Some(size as u16)),
            Type::EMPTY if !self.follows_frame_fault() => self.fault(operand, Problem::NoFrame)?,
            _ => {}
        }
        self.state[frame] = Type::UNKNOWN;
        Ok(None)
    }

    /// Uses up the pending frame for a function. Its slots from `first_filled` on must be filled.
    pub(super) fn close_frame(
        &mut self,
        callee: Option<Symbol>,
        first_filled: u16,
    ) -> Flow<Arguments> {
        let layout = &self.env.cfg.layout;
        let Some(given) = self.frame_size(None)? else {
            self.state[layout.frame] = Type::EMPTY;
            return Ok(Arguments { slots: layout.arguments.clone(), are_known: false });
        };
        let slots = layout.arguments.start..layout.arguments.start + u32::from(given);
        let mut are_known = true;
        for (number, root) in (0..).zip(slots.clone()).skip(first_filled.into()) {
            let value = self.state[root];
            if value.is_union() && value.kinds().intersects(Kinds::EMPTY) {
                let cases = [self.types.of_kinds(value, Kinds::ANY), Type::EMPTY];
                self.split(&mut Location::Register(Address::Root(root)), &cases);
            } else if value.is_empty() {
                if are_known && !self.follows_frame_fault() {
                    self.fault(None, Problem::SlotUnfilled(number))?;
                }
                (self.state[root], are_known) = (Type::ANY, false);
            }
        }
        // A function value takes extra arguments, as callbacks are often given some.
        let is_named = self.instruction.operands.last().is_some_and(|it| it.register().is_none());
        let least = if is_named { self.instruction.row.least_slots } else { 0 };
        if let Some(function) = callee
            && let expected = self.env.program.arity(function).unwrap_or(given).max(least)
            && are_known
            && (given < expected || given > expected && is_named)
        {
            self.fault(None, Problem::Arity { function, given, expected })?;
            are_known = false;
        }
        self.state[layout.frame] = Type::EMPTY;
        Ok(Arguments { slots, are_known })
    }

    /// Takes a callee and its arguments into the hand, as one record.
    pub(super) fn put_by(&mut self, callee: Type<'t>, arguments: &Arguments) {
        let count = if arguments.are_known {
            Type::Token(arguments.slots.len() as u32)
        } else {
            Type::EMPTY
        };
        let values = (0..)
            .zip(arguments.slots.clone())
            .map(|(at, root)| (Type::Integer(at), self.state[root]));
        let call = self.types.record(
            Head::Struct,
            Type::EMPTY,
            values.chain([(CALLEE, callee), (COUNT, count)]),
        );
        self.state.put(slot::HAND, call);
        for (at, root) in (0..).zip(arguments.slots.clone()) {
            self.state[root] = Type::EMPTY;
            self.retarget(Address::Root(root), || {
                Fate::Moved(Place::from(slot::HAND).then(Type::Integer(at)))
            });
        }
    }

    /// Takes apart the call in hand. Its arguments go to new slots, after all the others.
    pub(super) fn take_up(&mut self) -> (Type<'t>, Arguments) {
        let first = self.state.slots.len() as u32;
        let call =
            self.types.unfold(std::mem::replace(&mut self.state[slot::HAND], Type::EMPTY)).record();
        let (Some(call), Some(Type::Token(count))) = (call, call.map(|it| it.get(COUNT))) else {
            self.retarget(Address::Root(slot::HAND), || Fate::Lost);
            return (Type::ANY, Arguments { slots: first..first, are_known: false });
        };
        self.state.slots.extend((0..count).map(|at| call.get(Type::Integer(at.into()))));
        for at in 0..count {
            let hand = Location::Register(Address::Root(slot::HAND));
            self.retarget_part(hand, Type::Integer(at.into()), &Fate::Moved((first + at).into()));
        }
        (call.get(CALLEE), Arguments { slots: first..first + count, are_known: true })
    }
}
