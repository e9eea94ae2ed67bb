//! States that are kept to the end of an analysis. There are two for each call context, so they
//! are packed, and lie with the types.

use super::{Fact, Path, State};
use crate::analysis::cfg::slot;
use crate::isa::Kinds;
use crate::types::{Type, Types};

/// The values of a state.
#[derive(Clone, Copy, Debug)]
pub struct Snapshot<'t> {
    /// The slots, less the empty ones at both ends, and then the cells.
    values: &'t [Type<'t>],
    pub facts: &'t [Fact<'t>],
    slot_count: u32,
    first_slot: u8,
    cell_count: u8,
}

/// The state in which a function ends.
#[derive(Clone, Copy, Debug)]
pub struct Outcome<'t> {
    snapshot: Snapshot<'t>,
    escaped: u64,
    written: u64,
    written_elsewhere: Kinds,
    inherited: (u8, u8),
    pub path: Path,
}

/// The first slot that is kept, and those that are.
fn trimmed<'a, 't>(slots: &'a [Type<'t>]) -> (usize, &'a [Type<'t>]) {
    let end = slots.iter().rposition(|it| !it.is_empty()).map_or(0, |last| last + 1);
    let shared = &slots[..end.min(slot::PARAMETERS as usize)];
    let first = shared.iter().take_while(|it| it.is_empty()).count();
    (first, &slots[first..end])
}

fn weight<'a, 't: 'a>(values: impl Iterator<Item = &'a Type<'t>>) -> u64 {
    values.filter(|it| !it.is_empty()).map(|it| u64::from(it.contents().weight)).sum()
}

impl<'t> Snapshot<'t> {
    fn kept_slots(&self) -> &'t [Type<'t>] {
        &self.values[..self.values.len() - usize::from(self.cell_count)]
    }

    pub fn slot(&self, root: u32) -> Type<'t> {
        let at = root.wrapping_sub(self.first_slot.into());
        self.kept_slots().get(at as usize).copied().unwrap_or(Type::EMPTY)
    }

    pub fn cells(&self) -> &'t [Type<'t>] {
        &self.values[self.kept_slots().len()..]
    }

    /// See [`State::weight`].
    pub fn weight(&self) -> u64 {
        weight(self.values.iter())
    }

    /// Its slots and cells that are not empty.
    pub fn filled(&self) -> impl Iterator<Item = &'t Type<'t>> {
        self.values.iter().filter(|it| !it.is_empty())
    }
}

impl<'t> Outcome<'t> {
    /// The state again. [`State::restore_outcome`] needs no new storage.
    pub fn unpack(&self) -> Box<State<'t>> {
        let mut state = Box::<State<'t>>::default();
        state.restore_outcome(self);
        state
    }
}

impl<'t> State<'t> {
    pub fn snapshot(&self, types: &Types<'t>) -> Snapshot<'t> {
        let (first, slots) = trimmed(&self.slots);
        Snapshot {
            values: types.keep_joined(slots, &self.cells),
            facts: types.keep(&self.facts),
            slot_count: self.slots.len() as u32,
            first_slot: first as u8,
            cell_count: self.cells.len() as u8,
        }
    }

    /// How many types its values are made of.
    pub fn weight(&self) -> u64 {
        weight(self.slots.iter().chain(&self.cells))
    }

    pub fn matches(&self, snapshot: &Snapshot<'t>) -> bool {
        self.slots.len() == snapshot.slot_count as usize
            && trimmed(&self.slots) == (snapshot.first_slot.into(), snapshot.kept_slots())
            && self.cells == snapshot.cells()
            && self.facts == snapshot.facts
    }

    /// Makes this the state in which a function starts.
    pub fn restore(&mut self, snapshot: &Snapshot<'t>) {
        let Self { slots, cells, facts, relations, .. } = self;
        slots.clear();
        slots.resize(snapshot.slot_count as usize, Type::EMPTY);
        let kept = &mut slots[snapshot.first_slot.into()..];
        kept.iter_mut().zip(snapshot.kept_slots()).for_each(|(slot, value)| *slot = *value);
        cells.clear();
        cells.extend(snapshot.cells().iter().copied());
        facts.clear();
        facts.extend(snapshot.facts.iter().copied());
        relations.clear();

        let named = snapshot.facts.iter().fold(0, |all, fact| all | fact.ty.roots());
        self.targets = snapshot.values.iter().fold(named, |all, value| all | value.roots());
        (self.escaped, self.written, self.written_elsewhere) = (0, 0, Kinds::NONE);
        self.inherited = (snapshot.cell_count, snapshot.facts.len() as u8);
        (self.registers, self.path) = (0, Path::START);
    }

    /// What is kept of a state that has [finished](Self::finish).
    pub fn outcome(&self, types: &Types<'t>) -> Outcome<'t> {
        let Self { escaped, written, written_elsewhere, inherited, path, .. } = *self;
        let snapshot = self.snapshot(types);
        Outcome { snapshot, escaped, written, written_elsewhere, inherited, path }
    }

    pub fn restore_outcome(&mut self, outcome: &Outcome<'t>) {
        self.restore(&outcome.snapshot);
        self.targets |= outcome.escaped;
        Outcome {
            escaped: self.escaped,
            written: self.written,
            written_elsewhere: self.written_elsewhere,
            inherited: self.inherited,
            path: self.path,
            ..
        } = *outcome;
    }
}
