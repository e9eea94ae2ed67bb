//! What one attempt at a fixed point learns, to make the next more exact.

use rustc_hash::FxHashMap;

use crate::types::{Kinds, Place, Slot};

/// A slot that tells a node's cells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct KeySlot {
    /// The last component in which it matters.
    pub until: u32,
    pub slot: Slot,
    /// Whether its constant value matters, besides its type.
    pub by_value: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct KeySlots(FxHashMap<Slot, KeySlot>);

impl KeySlots {
    pub fn note(&mut self, new: KeySlot) {
        let key = self.0.entry(new.slot).or_insert(new);
        (key.until, key.by_value) = (key.until.max(new.until), key.by_value || new.by_value);
    }

    pub fn extend(&mut self, other: &Self) {
        other.0.values().for_each(|&key| self.note(key));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In the order in which they cease to matter.
    pub fn sorted(&self) -> Vec<KeySlot> {
        let mut slots = Vec::from_iter(self.0.values().copied());
        slots.sort_unstable();
        slots
    }
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    /// The slots by which to keep paths apart.
    pub apart: KeySlots,
    /// By position, all that an instruction takes from a vector, where rounds of a loop differ in
    /// that.
    pub varying_elements: FxHashMap<u32, Kinds>,
}

#[derive(Debug, Default)]
pub(super) struct Lessons {
    /// The slots used while they differed between paths.
    pub ambiguous: KeySlots,
    /// The slots that may count the rounds of a loop.
    pub counters: KeySlots,
    /// The place that a loop last compared with a constant, and the most that this lets it hold.
    pub bound: Option<(Place, i64)>,
    /// Whether such a bound lets an index run past a known end.
    pub may_overrun: bool,
    /// By position, what an instruction in a loop took from a vector at first, and in all.
    elements: FxHashMap<u32, (Kinds, Kinds)>,
}

impl Lessons {
    pub fn note_element(&mut self, position: u32, kinds: Kinds) {
        self.elements.entry(position).or_insert((kinds, kinds)).1 |= kinds;
    }

    pub fn varying_elements(&self) -> FxHashMap<u32, Kinds> {
        let varying = self.elements.iter().filter(|(_, (first, all))| first != all);
        varying.map(|(&position, &(_, all))| (position, all)).collect()
    }
}
