//! Register sets, which all lie in one array.

use std::mem;
use std::ops::{Index, IndexMut, Range};

use super::{Heap, Objects};
use crate::machine::fault::Result;
use crate::machine::object::Object;
use crate::machine::text::Text;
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
        (u32::from(index) < self.len).then(|| Place(self.start + u32::from(index)))
    }

    pub fn places(self) -> impl Iterator<Item = Place> {
        (self.start..self.start + self.len).map(Place)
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
pub(in crate::machine) struct Place(u32);

#[derive(Debug)]
pub(super) struct Arena {
    slots: Vec<Slot>,
    /// For the set that starts at each granule, how many owners it has besides the first.
    other_owners: Vec<u32>,
    /// The start of an unused set of each size class, or zero. The registers of an unused set are
    /// empty, and the first one links to the next such set.
    vacant: [u32; 14],
}

impl Default for Arena {
    fn default() -> Self {
        // No set starts at zero.
        let slots = (0..GRANULE).map(|_| Slot::EMPTY).collect();
        Self { slots, other_owners: vec![0], vacant: Default::default() }
    }
}

impl Arena {
    /// Gives up a reference to a set. With the last one, its objects are added to `doomed`.
    pub fn release(&mut self, set: Registers, doomed: &mut Vec<Value>) {
        if !self.release_scalars(set) {
            let values = self.slots[set.range()].iter_mut().map(|slot| slot.take().peek());
            doomed.extend(values.filter(|value| value.cell().is_some()));
            self.release_scalars(set);
        }
    }

    /// Gives up a reference to a set, unless that would leave an object to be freed.
    #[inline(always)]
    fn release_scalars(&mut self, set: Registers) -> bool {
        if set.len == 0 {
            return true;
        }
        if let others @ 1.. = &mut self.other_owners[set.start as usize / GRANULE] {
            *others -= 1;
            return true;
        }
        let slots = &mut self.slots[set.range()];
        for slot in &mut *slots {
            if slot.peek().cell().is_some() {
                return false;
            }
            let _ = slot.take();
        }
        slots[0] = Slot::link(mem::replace(&mut self.vacant[set.size_class()], set.start));
        true
    }
}

impl Heap {
    #[inline]
    pub fn new_set(&mut self, size: u16) -> Registers {
        self.reuse_set(size).unwrap_or_else(|| self.add_set(size))
    }

    /// A new set, if there is one that takes no more memory.
    #[inline(always)]
    pub fn reuse_set(&mut self, size: u16) -> Option<Registers> {
        let mut set = Registers { start: 0, len: size.into() };
        if size > 0 {
            let vacant = &mut self.arena.vacant[set.size_class()];
            set.start = Some(*vacant).filter(|&start| start > 0)?;
            *vacant = self.arena.slots[set.start as usize].linked();
        }
        Some(set)
    }

    #[cold]
    fn add_set(&mut self, size: u16) -> Registers {
        let set = Registers { start: self.arena.slots.len() as u32, len: size.into() };
        let room = GRANULE << set.size_class();
        self.arena.slots.resize_with(set.start as usize + room, Slot::default);
        self.arena.other_owners.resize(self.arena.slots.len() / GRANULE, 0);
        self.meter.add(OWNER_WEIGHT + room * size_of::<Slot>());
        set
    }

    /// Another reference to the set of a closure.
    pub fn retain(&mut self, set: Registers) -> Registers {
        self.arena.other_owners[set.start as usize / GRANULE] += 1;
        set
    }

    /// Gives up a reference to a set. With the last one, its values are destroyed.
    #[inline(always)]
    pub fn release(&mut self, set: Registers) {
        if !self.arena.release_scalars(set) {
            self.release_objects(set);
        }
    }

    #[inline(never)]
    fn release_objects(&mut self, set: Registers) {
        self.arena.release(set, &mut self.doomed);
        if let Some(value) = self.doomed.pop() {
            self.free_containers(value);
        }
    }

    /// The registers of one set, and all the objects.
    #[inline(always)]
    pub fn split(&mut self, set: Registers) -> (&mut [Slot], &mut Objects) {
        (&mut self.arena.slots[set.range()], &mut self.objects)
    }

    /// Moves a register's contents to another, unless that holds something that needs freeing.
    #[inline(always)]
    pub fn try_move(&mut self, target: Place, source: Place) -> Option<()> {
        let (slots, target) = (&mut self.arena.slots[..], target.0 as usize);
        slots[target]
            .peek()
            .cell()
            .is_none()
            .then(|| slots[target] = slots[source.0 as usize].take())
    }

    /// Like [`Self::set`]. Where the register holds a text already, the new one takes over its cell.
    #[inline(always)]
    pub fn set_text(&mut self, place: Place, text: Text) {
        let old = self.arena.slots.get(place.0 as usize).map_or(Value::EMPTY, Slot::peek);
        // Nothing may panic while the text is in hand, or it would be kept in memory for unwinding.
        match self.objects.reuse_text(old) {
            Some(old) => drop(mem::replace(old, text)),
            None => {
                let text = self.alloc(Object::Text(text));
                self.set(place, text);
            }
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
        let slot = &mut self[place];
        let old = match slot.peek().cell().filter(|_| slot.peek().kind() == Kind::Shared) {
            None => mem::replace(slot, new),
            Some(shared) => self.held(shared).map_or(Slot::EMPTY, |held| mem::replace(held, new)),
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
        &self.arena.slots[place.0 as usize]
    }
}

impl IndexMut<Place> for Heap {
    #[inline(always)]
    fn index_mut(&mut self, place: Place) -> &mut Slot {
        &mut self.arena.slots[place.0 as usize]
    }
}
