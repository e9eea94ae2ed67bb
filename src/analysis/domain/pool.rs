//! States whose paths have ended, kept for their storage. Every call and fork needs a new one.

use super::State;

/// More than this are freed.
const CAPACITY: usize = 32;

#[derive(Debug, Default)]
#[expect(clippy::vec_box, reason = "the boxes are the storage that is saved")]
pub struct Pool<'t>(Vec<Box<State<'t>>>);

impl<'t> Pool<'t> {
    /// A state with contents that mean nothing.
    #[inline]
    pub fn take(&mut self) -> Box<State<'t>> {
        self.0.pop().unwrap_or_default()
    }

    pub fn copy(&mut self, state: &State<'t>) -> Box<State<'t>> {
        let mut copy = self.take();
        copy.clone_from_state(state);
        copy
    }

    #[inline]
    pub fn give(&mut self, state: Box<State<'t>>) {
        if self.0.len() < CAPACITY {
            self.0.push(state);
        }
    }
}

impl State<'_> {
    /// A derived `clone_from` would allocate.
    fn clone_from_state(&mut self, other: &Self) {
        self.slots.clone_from(&other.slots);
        self.cells.clone_from(&other.cells);
        self.facts.clone_from(&other.facts);
        self.relations.clone_from(&other.relations);
        Self {
            slots: _,
            cells: _,
            facts: _,
            relations: _,
            targets: self.targets,
            escaped: self.escaped,
            written: self.written,
            written_elsewhere: self.written_elsewhere,
            inherited: self.inherited,
            registers: self.registers,
            path: self.path,
        } = *other;
    }
}
