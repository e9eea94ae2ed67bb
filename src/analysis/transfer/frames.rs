//! The pending frame and its slots.

use std::ops::Range;

use crate::analysis::census::Layout;
use crate::analysis::fault::Problem;
use crate::analysis::run::Run;
use crate::analysis::state::State;
use crate::analysis::value::{Provenance, Value};
use crate::isa::{Op, Tag};
use crate::types::{Fate, Kinds, Site, Slot, Type};

/// Uses up or discards the pending frame. Pointers to what it still holds lose their targets.
pub(super) fn close_frame(state: &mut State, layout: &Layout, site: Site) {
    let size = state.set(layout.frame, Value::new(Type::EMPTY, Provenance::Emptied(site))).ty;
    let count = size.as_integer().map_or(layout.arguments.len() as u32, |size| size as u32);
    let slots = layout.arguments.start..layout.arguments.start + count;
    state.work += count;
    let mut was_linked = false;
    for slot in slots.clone() {
        was_linked |= state.set(slot, Value::initial(Type::EMPTY)).linked;
    }
    if was_linked {
        state.relink(|link| if slots.contains(&link.slot) { Fate::Lost } else { Fate::Untouched });
    }
}

impl Run<'_, '_> {
    pub(super) fn open_frame(&mut self) {
        self.nests_frames |= !self.state.get(self.layout.frame).ty.misfit(Kinds::EMPTY).is_none();
        self.forbid_frame();
        let size = self.at.instruction.operands[0].count().unwrap_or_default();
        self.state.set(self.layout.frame, self.made(Type::integer(size.into())));
    }

    pub(super) fn close_frame(&mut self) {
        close_frame(&mut self.state, &self.layout, self.at.site);
    }

    /// Checks that no frame is pending, and discards one that is.
    pub(super) fn forbid_frame(&mut self) {
        self.depend_on(self.layout.frame);
        let Value { ty, provenance, .. } = self.state.get(self.layout.frame);
        if !ty.has_value() {
            return;
        } else if !ty.misfit(Kinds::EMPTY).is_none() {
            self.fault(
                None,
                Problem::PendingFrame(*provenance),
                None,
                !ty.possible().contains(Kinds::EMPTY),
            );
        }
        // Without a size, every slot is cleared, also any that was filled by mistake.
        self.state.set(self.layout.frame, Value::initial(Type::EMPTY));
        self.close_frame();
    }

    /// Checks that a frame is pending, and returns its size if that is known.
    pub(super) fn pending_frame(&mut self, operand: Option<usize>) -> Option<u16> {
        self.depend_on(self.layout.frame);
        let frame = &self.state.get(self.layout.frame).ty;
        let size = frame.as_integer().map(|size| size as u16);
        if !frame.misfit(Kinds::ANY).is_none() {
            let (corrected, on_every_path) = (frame.corrected(Kinds::INTEGER), !frame.has_value());
            if !self.nests_frames {
                let tag = (self.at.instruction.op == Op::Call).then_some(Tag::Exception);
                self.fault(operand, Problem::NoFrame, tag, on_every_path);
            }
            self.state.set(self.layout.frame, self.made(corrected));
        }
        size
    }

    /// Forgets the pending frame's size after a slip in filling it, so that the call is not
    /// checked.
    pub(super) fn doubt_frame(&mut self) {
        self.state.set(self.layout.frame, self.made(Type::of(Kinds::INTEGER)));
    }

    pub(super) fn check_slot_is_free(&mut self, slot: Slot) {
        self.depend_on(slot);
        let Value { ty, provenance, .. } = self.state.get(slot);
        if !ty.misfit(Kinds::EMPTY).is_none() {
            self.fault(
                Some(0),
                Problem::SlotFilledTwice(*provenance),
                None,
                !ty.possible().contains(Kinds::EMPTY),
            );
            self.doubt_frame();
        }
    }

    /// Checks that the pending frame is full, and returns its slots if it is.
    pub(super) fn full_frame(&mut self) -> Option<Range<Slot>> {
        let first = self.layout.arguments.start;
        let slots = first..first + u32::from(self.pending_frame(None)?);
        // The kernel fills a watchdog's first slot.
        for slot in slots.clone().skip(usize::from(self.at.instruction.op == Op::Watchdog)) {
            self.depend_on(slot);
            let ty = &self.state.get(slot).ty;
            if !ty.misfit(Kinds::ANY).is_none() {
                let problem = Problem::SlotUnfilled {
                    slot: (slot - first) as usize,
                    frame: self.state.get(self.layout.frame).provenance,
                };
                self.fault(None, problem, None, !ty.has_value());
                return None;
            }
        }
        Some(slots)
    }
}
