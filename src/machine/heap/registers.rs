//! Register sets, which all lie in one array.

use std::mem;
use std::ops::{Index, IndexMut, Range};

use super::Heap;
use crate::machine::fault::Result;
use crate::machine::object::Object;
use crate::machine::value::{Kind, Slot, Value};

/// The least room that a set is given. Larger sets get a power of two.
const GRANULE: usize = 8;
/// The frame or closure that holds a set.
const OWNER_WEIGHT: usize = 32;

/// A counted reference to a register set. A closure shares its set with the calls that run it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::machine) struct Registers {
    start: u32,
    len: u32,
}

impl Registers {
    /// The set with no registers, which needs no releasing.
    pub const NONE: Self = Self { start: 0, len: 0 };

    pub fn len(self) -> u16 {
        self.len as u16
    }

    #[inline(always)]
    pub fn place(self, index: u16) -> Option<Place> {
        (u32::from(index) < self.len).then(|| Place(self.start as usize + usize::from(index)))
    }

    pub fn places(self) -> impl Iterator<Item = Place> {
        self.range().map(Place)
    }

    #[inline(always)]
    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }

    /// A set of class `n` has room for `GRANULE << n` registers.
    #[inline(always)]
    fn size_class(self) -> usize {
        if self.len as usize <= GRANULE {
            return 0;
        }
        ((self.len - 1) / GRANULE as u32).ilog2() as usize + 1
    }
}

/// A register that is known to exist.
#[derive(Clone, Copy, Debug)]
pub(in crate::machine) struct Place(usize);

#[derive(Debug, Default)]
pub(super) struct Arena {
    slots: Vec<Slot>,
    /// For the set that starts at each granule, how many owners it has besides the first.
    other_owners: Vec<u32>,
    /// The starts of the unused sets of each size class. Their registers are empty.
    vacant: [Vec<u32>; 14],
}

impl Arena {
    /// Gives up a reference to a set. With the last one, its objects are added to `doomed`.
    #[inline(always)]
    pub fn release(&mut self, set: Registers, doomed: &mut Vec<Value>) {
        if set.len == 0 {
            return;
        }
        if let others @ 1.. = &mut self.other_owners[set.start as usize / GRANULE] {
            *others -= 1;
            return;
        }
        for slot in &mut self.slots[set.range()] {
            if slot.peek().cell().is_some() {
                doomed.push(slot.peek());
            }
            let _ = slot.take();
        }
        self.vacant[set.size_class()].push(set.start);
    }
}

impl Heap {
    #[inline(always)]
    pub fn new_set(&mut self, size: u16) -> Registers {
        let mut set = Registers { start: 0, len: size.into() };
        if size > 0 {
            let class = set.size_class();
            set.start = self.arena.vacant[class].pop().unwrap_or_else(|| self.add_set(class));
        }
        set
    }

    #[cold]
    fn add_set(&mut self, size_class: usize) -> u32 {
        let (start, room) = (self.arena.slots.len(), GRANULE << size_class);
        self.arena.slots.resize_with(start + room, Slot::default);
        self.arena.other_owners.resize((start + room) / GRANULE, 0);
        self.meter.add(OWNER_WEIGHT + room * size_of::<Slot>());
        start as u32
    }

    /// Another reference to the set of a closure.
    pub fn retain(&mut self, set: Registers) -> Registers {
        self.arena.other_owners[set.start as usize / GRANULE] += 1;
        set
    }

    /// Gives up a reference to a set. With the last one, its values are destroyed.
    #[inline(always)]
    pub fn release(&mut self, set: Registers) {
        self.arena.release(set, &mut self.doomed);
        if let Some(value) = self.doomed.pop() {
            self.free_deeply(value);
        }
    }

    /// Writes a newly made value to a register, destroying the old one.
    #[inline(always)]
    pub fn set(&mut self, place: Place, new: Slot) {
        match &mut self[place] {
            slot if slot.peek().cell().is_none() => *slot = new,
            _ => self.overwrite(place, new),
        }
    }

    /// Moves the contents of any slot to a register, destroying the old value.
    #[inline(always)]
    pub fn put(&mut self, place: Place, contents: Slot) -> Result<()> {
        match &mut self[place] {
            slot if slot.peek().cell().is_none() => *slot = contents,
            _ => self.replace(place, contents)?,
        }
        Ok(())
    }

    fn replace(&mut self, place: Place, contents: Slot) -> Result<()> {
        match (self[place].peek().kind(), contents.peek().kind()) {
            // A register cannot belong to two groups of sharers, so it only takes the value.
            (Kind::Shared, Kind::Shared) => {
                let copy = self.copy(self.resolve(contents.peek()));
                self.free(contents);
                self.overwrite(place, copy?);
            }
            (_, Kind::Empty) => {
                let old = self[place].take();
                self.free(old);
            }
            _ => self.overwrite(place, contents),
        }
        Ok(())
    }

    /// A write to a shared register is seen by all that share it.
    fn overwrite(&mut self, place: Place, new: Slot) {
        let old = self[place].peek();
        let shared = old.cell().filter(|_| old.kind() == Kind::Shared);
        let old = match shared.and_then(|id| self.held(id)) {
            Some(held) => mem::replace(held, new),
            None => mem::replace(&mut self[place], new),
        };
        self.free(old);
    }

    /// Another handle to a register's value, through which each holder sees the others' writes.
    pub fn share(&mut self, place: Place) -> Slot {
        if self[place].peek().kind() != Kind::Shared {
            let value = self[place].take();
            self[place] = self.alloc_as(Kind::Shared, Object::Holder { value, owners: 1 });
        }
        self.add_owner(self[place].peek())
    }

    pub(super) fn add_owner(&mut self, shared: Value) -> Slot {
        if let Some(Object::Holder { owners, .. }) = shared.cell().map(|id| &mut self[id]) {
            *owners += 1;
        }
        Slot::owning(shared)
    }
}

impl Index<Place> for Heap {
    type Output = Slot;

    #[inline(always)]
    fn index(&self, place: Place) -> &Slot {
        &self.arena.slots[place.0]
    }
}

impl IndexMut<Place> for Heap {
    #[inline(always)]
    fn index_mut(&mut self, place: Place) -> &mut Slot {
        &mut self.arena.slots[place.0]
    }
}
