//! Where values and register sets live.
//!
//! Every value has a cell of its own for as long as it exists, so moving it moves only a handle,
//! and a pointer is the cell's number and generation. Nothing here recurses, however deeply values
//! are nested.

use std::mem;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::MAX_MEMORY;
use super::fault::{self, Exception, Result};
use super::value::{Closure, Pointer, Value};
use crate::isa::Tag;

/// The number of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Id(NonZeroU32);

/// The right to a cell, and the duty to [`Heap::free`] it.
#[derive(Debug)]
#[must_use]
pub(super) struct Owned(Id);

impl Owned {
    pub fn id(&self) -> Id {
        self.0
    }
}

/// A register, an element or a field.
pub(super) type Slot = Option<Owned>;

/// Names one value, and no later occupant of its cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Address {
    id: Id,
    generation: u64,
}

/// A counted reference to a register set. A closure shares its set with the calls that run it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Registers(u32);

impl Registers {
    /// The set with no registers, which is never freed.
    pub const NONE: Self = Self(0);
}

/// A register that is known to exist.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    set: Registers,
    index: u16,
}

#[derive(Debug)]
struct Cell {
    value: Value,
    generation: u64,
}

#[derive(Debug, Default)]
struct RegisterSet {
    slots: Vec<Slot>,
    owners: u32,
}

/// A cell, and the handle by which something holds it.
const CELL_WEIGHT: usize = size_of::<Cell>() + 2 * size_of::<Slot>();
/// A register set, and the frame or closure that holds it.
const SET_WEIGHT: usize = 96;
/// A freed register set keeps the storage of this many registers for its next use.
const RECYCLED_REGISTERS: usize = 64;

#[derive(Debug)]
pub(super) struct Heap {
    cells: Vec<Cell>,
    vacant_cells: Vec<Id>,
    sets: Vec<RegisterSet>,
    vacant_sets: Vec<Registers>,
    /// Values that are about to be freed.
    doomed: Vec<Owned>,
    bytes: usize,
}

impl Heap {
    pub fn new() -> Self {
        Self {
            // Cell 0 is never used, so that a slot is no larger than an `Id`.
            cells: vec![Cell { value: Value::VACANT, generation: 0 }],
            vacant_cells: Vec::new(),
            sets: vec![RegisterSet::default()],
            vacant_sets: Vec::new(),
            doomed: Vec::new(),
            bytes: 0,
        }
    }

    /// Counts memory that the program uses outside the heap, for the rest of the run.
    pub fn charge(&mut self, bytes: usize) {
        self.bytes += bytes;
    }

    #[inline]
    pub fn is_exhausted(&self) -> bool {
        self.bytes > MAX_MEMORY
    }

    /// No chain of values that hold one another is longer than this, unless it is a cycle.
    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    fn cell(&mut self, id: Id) -> &mut Cell {
        &mut self.cells[id.0.get() as usize]
    }

    #[inline]
    pub fn alloc(&mut self, value: Value) -> Owned {
        self.bytes += CELL_WEIGHT + value.weight();
        if let Some(id) = self.vacant_cells.pop() {
            // What it replaces is `VACANT`, which needs no dropping.
            mem::forget(mem::replace(&mut self[id], value));
            return Owned(id);
        }
        let id = NonZeroU32::MIN.saturating_add(self.cells.len() as u32 - 1);
        self.cells.push(Cell { value, generation: 0 });
        Owned(Id(id))
    }

    /// Takes a value out of the heap, expiring the pointers to it.
    #[inline]
    fn remove(&mut self, Owned(id): Owned) -> Value {
        let cell = self.cell(id);
        cell.generation += 1;
        let value = mem::replace(&mut cell.value, Value::VACANT);
        self.bytes -= CELL_WEIGHT + value.weight();
        self.vacant_cells.push(id);
        value
    }

    /// Destroys a value and all that it holds.
    #[inline]
    pub fn free(&mut self, slot: Slot) {
        match slot {
            Some(owned) if self[owned.0].is_scalar() => mem::forget(self.remove(owned)),
            Some(owned) => self.free_deeply(owned),
            None => {}
        }
    }

    fn free_deeply(&mut self, owned: Owned) {
        self.doomed.push(owned);
        while let Some(owned) = self.doomed.pop() {
            if let Value::Shared { owners: owners @ 2.., .. } = &mut self[owned.0] {
                *owners -= 1;
                continue;
            }
            match self.remove(owned) {
                Value::Vector(elements) => self.doomed.extend(elements.into_iter().flatten()),
                Value::Struct(fields) => self.doomed.extend(fields.into_values().flatten()),
                Value::Exception(exception) => self.doomed.extend(exception.value),
                Value::Shared { value, .. } => self.doomed.push(value),
                Value::Closure(closure) if self.disown(closure.registers) => {
                    let slots = self.sets[closure.registers.0 as usize].slots.drain(..);
                    self.doomed.extend(slots.flatten());
                    self.recycle(closure.registers);
                }
                _ => {}
            }
        }
    }

    /// The value that a program sees in a cell, which differs if the cell is shared.
    #[inline]
    pub fn resolve(&self, id: Id) -> Id {
        if let Value::Shared { value, .. } = &self[id] { value.0 } else { id }
    }

    pub fn address(&self, id: Id) -> Address {
        Address { id, generation: self.cells[id.0.get() as usize].generation }
    }

    /// What a pointer points at, unless it has expired.
    #[inline]
    pub fn target(&self, pointer: Pointer) -> Option<Id> {
        let Address { id, generation } = pointer.target?;
        (self.address(id).generation == generation).then_some(id)
    }

    /// Whether a value counts as true.
    #[inline]
    pub fn is_true(&self, id: Id) -> bool {
        match &self[id] {
            Value::Boolean(value) => *value,
            Value::Integer(value) => *value != 0,
            Value::Float(value) => *value != 0.0,
            Value::String(bytes) => !bytes.is_empty(),
            Value::Bits(bits) => !bits.is_zero(),
            Value::Vector(elements) => !elements.is_empty(),
            Value::Struct(fields) => !fields.is_empty(),
            Value::Pointer(pointer) => pointer.target.is_some(),
            Value::Text(_) | Value::Pid(_) => false,
            _ => true,
        }
    }

    #[inline]
    pub fn new_set(&mut self, size: u16) -> Registers {
        let registers = self.vacant_sets.pop().unwrap_or_else(|| {
            self.sets.push(RegisterSet::default());
            Registers(self.sets.len() as u32 - 1)
        });
        let set = &mut self.sets[registers.0 as usize];
        set.slots.resize_with(size.into(), || None);
        set.owners = 1;
        self.bytes += SET_WEIGHT + size_of_val(&set.slots[..]);
        registers
    }

    pub fn retain(&mut self, registers: Registers) -> Registers {
        self.sets[registers.0 as usize].owners += 1;
        registers
    }

    /// Gives up a reference to a set. With the last one, its values are destroyed.
    #[inline]
    pub fn release(&mut self, registers: Registers) {
        if self.disown(registers) {
            while let Some(slot) = self.sets[registers.0 as usize].slots.pop() {
                self.free(slot);
            }
            self.recycle(registers);
        }
    }

    /// Whether that was the last reference.
    #[inline]
    fn disown(&mut self, registers: Registers) -> bool {
        if registers == Registers::NONE {
            return false;
        }
        let set = &mut self.sets[registers.0 as usize];
        set.owners -= 1;
        if set.owners == 0 {
            self.bytes -= SET_WEIGHT + size_of_val(&set.slots[..]);
        }
        set.owners == 0
    }

    #[inline]
    fn recycle(&mut self, registers: Registers) {
        self.sets[registers.0 as usize].slots.shrink_to(RECYCLED_REGISTERS);
        self.vacant_sets.push(registers);
    }

    #[inline]
    pub fn slots(&mut self, registers: Registers) -> &mut [Slot] {
        &mut self.sets[registers.0 as usize].slots
    }

    #[inline]
    pub fn place(&self, set: Registers, index: u16) -> Option<Place> {
        (usize::from(index) < self.sets[set.0 as usize].slots.len()).then_some(Place { set, index })
    }

    /// Writes a new value to a register, destroying the old one.
    #[inline(always)]
    pub fn set(&mut self, place: Place, value: Value) {
        if let Some(Owned(id)) = self[place]
            && value.is_scalar()
            && let cell = self.cell(id)
            && cell.value.is_scalar()
        {
            cell.generation += 1;
            mem::forget(mem::replace(&mut cell.value, value));
        } else {
            self.set_in_new_cell(place, value);
        }
    }

    fn set_in_new_cell(&mut self, place: Place, value: Value) {
        let owned = self.alloc(value);
        self.put_unshared(place, owned);
    }

    /// Moves a value, or emptiness, to a register.
    #[inline(always)]
    pub fn put(&mut self, place: Place, slot: Slot) -> Result<()> {
        match slot {
            slot if self[place].is_none() => self[place] = slot,
            slot => self.replace(place, slot)?,
        }
        Ok(())
    }

    fn replace(&mut self, place: Place, slot: Slot) -> Result<()> {
        let is_shared = |owned: &Owned| matches!(self[owned.0], Value::Shared { .. });
        match slot {
            // A register cannot belong to two groups of sharers, so it only takes the value.
            Some(new) if is_shared(&new) && self[place].as_ref().is_some_and(is_shared) => {
                let copy = self.copy(self.resolve(new.0));
                self.free(Some(new));
                self.put_unshared(place, copy?);
            }
            Some(new) => self.put_unshared(place, new),
            None => {
                let old = self[place].take();
                self.free(old);
            }
        }
        Ok(())
    }

    #[inline]
    fn put_unshared(&mut self, place: Place, new: Owned) {
        let old = if let Some(Owned(id)) = self[place]
            && let Value::Shared { value, .. } = &mut self[id]
        {
            Some(mem::replace(value, new))
        } else {
            self[place].replace(new)
        };
        self.free(old);
    }

    /// Another handle to a register's value, through which each holder sees the others' writes.
    pub fn share(&mut self, place: Place) -> Slot {
        let mut owned = self[place].take()?;
        if self.resolve(owned.0) == owned.0 {
            owned = self.alloc(Value::Shared { value: owned, owners: 1 });
        }
        let other = self.add_owner(owned.0);
        self[place] = Some(owned);
        Some(other)
    }

    fn add_owner(&mut self, shared: Id) -> Owned {
        if let Value::Shared { owners, .. } = &mut self[shared] {
            *owners += 1;
        }
        Owned(shared)
    }

    /// A deep copy, which goes on sharing what the original shares.
    #[inline]
    pub fn copy(&mut self, id: Id) -> Result<Owned> {
        match self[id].clone_leaf() {
            Some(leaf) => Ok(self.alloc(leaf)),
            None => Copier { heap: self, pending: Vec::new(), exported: None }.copy(id),
        }
    }

    /// Cuts a value's ties to its process: pointers to it and in it expire, and it shares nothing.
    #[inline]
    pub fn export(&mut self, owned: Owned) -> Owned {
        let cell = self.cell(owned.0);
        match &mut cell.value {
            Value::Pointer(pointer) => pointer.target = None,
            Value::Vector(_)
            | Value::Struct(_)
            | Value::Closure(_)
            | Value::Exception(_)
            | Value::Shared { .. } => {
                let exported = Some(FxHashMap::default());
                // Only exhaustion stops this copy, and that ends the run.
                if let Ok(copy) =
                    (Copier { heap: self, pending: Vec::new(), exported }).copy(owned.0)
                {
                    self.free(Some(owned));
                    return copy;
                }
                self.charge(MAX_MEMORY);
                return owned;
            }
            _ => {}
        }
        cell.generation += 1;
        owned
    }
}

/// Copies from the top down: a value's copy holds vacant cells until their turn comes.
struct Copier<'a> {
    heap: &'a mut Heap,
    /// Each original, and the cell for its copy.
    pending: Vec<(Id, Id)>,
    /// For an export, the new cell of each shared one.
    exported: Option<FxHashMap<Id, Id>>,
}

impl Copier<'_> {
    fn copy(mut self, id: Id) -> Result<Owned> {
        let root = self.promise(id);
        while let Some((from, to)) = self.pending.pop() {
            let original = mem::replace(&mut self.heap[from], Value::VACANT);
            let copy = self.shallow(&original);
            self.heap[from] = original;
            match copy {
                Ok(copy) => {
                    self.heap.bytes += copy.weight();
                    self.heap[to] = copy;
                }
                Err(fault) => {
                    self.heap.free(Some(root));
                    return Err(fault);
                }
            }
        }
        Ok(root)
    }

    fn promise(&mut self, id: Id) -> Owned {
        let value = self.heap.resolve(id);
        if value != id {
            match self.exported.as_ref().map(|exported| exported.get(&id)) {
                None => return self.heap.add_owner(id),
                Some(Some(&copy)) => return self.heap.add_owner(copy),
                Some(None) => {}
            }
        }
        let copy = self.heap.alloc(Value::VACANT);
        self.pending.push((value, copy.0));
        match &mut self.exported {
            Some(exported) if value != id => {
                let shared = self.heap.alloc(Value::Shared { value: copy, owners: 1 });
                exported.insert(id, shared.0);
                shared
            }
            _ => copy,
        }
    }

    fn slot(&mut self, slot: &Slot) -> Slot {
        slot.as_ref().map(|owned| self.promise(owned.0))
    }

    fn shallow(&mut self, original: &Value) -> Result<Value> {
        if self.heap.is_exhausted() {
            return Err(fault::plain("the copy does not fit in memory"));
        }
        let is_export = self.exported.is_some();
        Ok(match original {
            Value::Vector(elements) => {
                Value::Vector(elements.iter().map(|element| self.slot(element)).collect())
            }
            Value::Struct(fields) => Value::Struct(
                fields.iter().map(|(key, field)| (key.clone(), self.slot(field))).collect(),
            ),
            &Value::Closure(Closure { function, registers: old }) => {
                let size = self.heap.slots(old).len();
                let registers = self.heap.new_set(size as u16);
                for index in 0..size {
                    let id = self.heap.slots(old)[index].as_ref().map(Owned::id);
                    self.heap.slots(registers)[index] = id.map(|id| self.promise(id));
                }
                Value::Closure(Closure { function, registers })
            }
            Value::Pointer(pointer) if is_export => {
                Value::Pointer(Pointer { target: None, ..*pointer })
            }
            Value::Request(request) if is_export => Value::Request(request.clone()),
            Value::Request(_) => return Err(fault::tagged(Tag::IoRequest, "not copyable")),
            Value::Exception(exception) if is_export => Value::Exception(Box::new(Exception {
                tag: exception.tag.clone(),
                message: exception.message.clone(),
                value: self.slot(&exception.value),
                is_anonymous: exception.is_anonymous,
                origin: exception.origin.clone(),
            })),
            other => other.clone_leaf().ok_or_else(|| fault::plain("not copyable"))?,
        })
    }
}

impl Index<Id> for Heap {
    type Output = Value;

    #[inline]
    fn index(&self, id: Id) -> &Value {
        &self.cells[id.0.get() as usize].value
    }
}

impl IndexMut<Id> for Heap {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Value {
        &mut self.cell(id).value
    }
}

impl Index<Place> for Heap {
    type Output = Slot;

    #[inline]
    fn index(&self, place: Place) -> &Slot {
        &self.sets[place.set.0 as usize].slots[usize::from(place.index)]
    }
}

impl IndexMut<Place> for Heap {
    #[inline]
    fn index_mut(&mut self, place: Place) -> &mut Slot {
        &mut self.slots(place.set)[usize::from(place.index)]
    }
}
