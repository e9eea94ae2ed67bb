//! Where objects and registers live.
//!
//! An object keeps one cell for as long as it exists, so moving it moves only the cell's number. A
//! pointer is that number and the cell's generation, which changes when the cell is freed. A scalar
//! gets a cell only when a pointer is made to it.
//!
//! Nothing here recurses, however deeply values are nested.

mod copy;
mod registers;

use std::mem;
use std::ops::{Index, IndexMut};

use self::registers::Arena;
pub(super) use self::registers::{Place, Registers};
use super::fault::{self, Fault, Result};
use super::meter::Meter;
use super::object::{Bytes, Object, Variant};
use super::value::{Id, Kind, Pid, Pointer, SentPointer, Slot, Value};
use crate::isa::Tag;

#[derive(Debug, Default)]
struct Cell {
    object: Object,
    generation: u32,
}

#[derive(Debug, Default)]
pub(super) struct Heap {
    pub meter: Meter,
    cells: Vec<Cell>,
    vacant_cells: Vec<Id>,
    arena: Arena,
    /// Values that are about to be freed.
    doomed: Vec<Value>,
}

/// The name in type errors of a kind of scalar.
pub(super) const fn scalar_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Integer => Tag::Integer.name(),
        Kind::Float => Tag::Float.name(),
        Kind::Boolean => Tag::Boolean.name(),
        Kind::Atom => Tag::Atom.name(),
        Kind::Function => Tag::Function.name(),
        Kind::Pid => Tag::Process.name(),
        Kind::Pointer | Kind::SentPointer => Tag::Pointer.name(),
        Kind::Empty | Kind::Object | Kind::Pinned | Kind::Shared => "",
    }
}

impl Heap {
    /// No chain of values that hold one another is longer than this, unless it is a cycle.
    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    #[inline(always)]
    pub fn alloc(&mut self, object: Object) -> Slot {
        self.alloc_as(Kind::Object, object)
    }

    pub fn string(&mut self, bytes: impl Into<Box<[u8]>>) -> Slot {
        self.alloc(Object::String(Bytes::new(bytes, &self.meter)))
    }

    #[inline(always)]
    fn alloc_as(&mut self, kind: Kind, object: Object) -> Slot {
        let id = self.vacant_cells.pop().unwrap_or_else(|| self.add_cell());
        self.fill(id, object);
        Slot::owning(Value::in_cell(kind, id))
    }

    #[inline(always)]
    fn fill(&mut self, vacant: Id, object: Object) {
        self.meter.add(object.weight());
        // A vacant cell has nothing to drop.
        mem::forget(mem::replace(&mut self[vacant], object));
    }

    fn add_cell(&mut self) -> Id {
        self.meter.add(size_of::<Cell>() + size_of::<Id>());
        self.cells.push(Cell::default());
        Id(self.cells.len() as u32 - 1)
    }

    /// Destroys a value and all that it holds.
    #[inline(always)]
    pub fn free(&mut self, slot: Slot) {
        if slot.peek().cell().is_some() {
            self.free_deeply(slot.peek());
        }
    }

    fn free_deeply(&mut self, value: Value) {
        let mut next = Some(value);
        while let Some(id) = next.and_then(Value::cell) {
            self.free_cell(id);
            next = self.doomed.pop();
        }
    }

    #[inline(always)]
    fn free_cell(&mut self, id: Id) {
        let cell = &mut self.cells[id.0 as usize];
        if let Object::Holder { owners: owners @ 2.., .. } = &mut cell.object {
            *owners -= 1;
            return;
        }
        self.meter.subtract(cell.object.weight());
        let mut doom = |slot: &Slot| {
            if slot.peek().cell().is_some() {
                self.doomed.push(slot.peek());
            }
        };
        match &cell.object {
            Object::Holder { value, .. } => doom(value),
            Object::Vector(elements) => elements.iter().for_each(doom),
            Object::Struct(fields) => fields.values().for_each(doom),
            Object::Exception(exception) => doom(&exception.value),
            Object::Closure(closure) => self.arena.release(closure.registers, &mut self.doomed),
            _ => {}
        }
        cell.object = Object::Vacant;
        cell.generation += 1;
        // A cell that has run out of generations is retired, or its pointers would revive.
        if cell.generation < u32::MAX {
            self.vacant_cells.push(id);
        }
    }

    /// The value that a program sees in a slot, and the cell that holds it if there is one.
    #[inline]
    pub fn unwrap(&self, mut value: Value) -> (Value, Option<Id>) {
        let mut holder = None;
        while value.kind() > Kind::Object
            && let Some(id) = value.cell()
            && let Object::Holder { value: held, .. } = &self[id]
        {
            (value, holder) = (held.peek(), Some(id));
        }
        (value, holder)
    }

    /// The value that a program sees in a slot.
    #[inline]
    pub fn resolve(&self, value: Value) -> Value {
        self.unwrap(value).0
    }

    /// The slot within a cell that [`Self::unwrap`] gave.
    pub fn held(&mut self, holder: Id) -> Option<&mut Slot> {
        if let Object::Holder { value, .. } = &mut self[holder] { Some(value) } else { None }
    }

    /// A pointer to the contents of a slot. A scalar needs a cell for that, and then the second
    /// result must take its place in the slot.
    #[inline]
    pub fn pointer_to(&mut self, contents: Value, maker: Pid) -> (Slot, Option<Slot>) {
        let shared = contents.cell().filter(|_| contents.kind() == Kind::Shared);
        let value = shared.and_then(|id| self.held(id)).map_or(contents, |held| held.peek());
        let mut pinned = (!value.is_empty() && value.cell().is_none()).then(|| {
            self.alloc_as(Kind::Pinned, Object::Holder { value: Slot::owning(value), owners: 1 })
        });
        let Some(cell) = pinned.as_ref().map_or(value, Slot::peek).cell() else {
            return (SentPointer { maker }.into(), None);
        };
        if let Some(held) = shared.and_then(|id| self.held(id))
            && let Some(pinned) = pinned.take()
        {
            *held = pinned;
        }
        (Pointer { cell, generation: self.cells[cell.0 as usize].generation }.into(), pinned)
    }

    /// What a pointer points at, unless it has expired. A scalar is still pinned.
    #[inline(always)]
    pub fn target(&self, pointer: Pointer) -> Option<Value> {
        let cell = &self.cells[pointer.cell.0 as usize];
        let is_pinned = matches!(cell.object, Object::Holder { .. });
        let kind = if is_pinned { Kind::Pinned } else { Kind::Object };
        (cell.generation == pointer.generation).then(|| Value::in_cell(kind, pointer.cell))
    }

    /// The name in type errors, which is also the tag under which the value is thrown.
    pub fn type_name(&self, value: Value) -> &str {
        let value = self.resolve(value);
        value.cell().map_or(scalar_name(value.kind()), |id| self[id].type_name())
    }

    #[cold]
    pub fn wrong_type(&self, expected: &str, found: Value) -> Fault {
        let found = self.type_name(found);
        fault::plain(format!("fetched invalid type: expected '{expected}' but got '{found}'"))
    }

    /// The object of a resolved value, which must be a `T`.
    #[inline(always)]
    pub fn view<T: Variant>(&self, value: Value) -> Result<&T> {
        value.cell().and_then(|id| T::of(&self[id])).ok_or_else(|| self.wrong_type(T::NAME, value))
    }

    #[inline(always)]
    pub fn view_mut<T: Variant>(&mut self, value: Value) -> Result<&mut T> {
        self.view::<T>(value)?;
        value.cell().and_then(|id| T::of_mut(&mut self[id])).ok_or_else(fault::malformed)
    }

    /// Whether a resolved value counts as true.
    pub fn is_true(&self, value: Value) -> bool {
        let Some(id) = value.cell() else {
            return match value.kind() {
                Kind::Boolean => value.get() == Some(true),
                Kind::Integer => value.get() != Some(0),
                Kind::Float => value.get() != Some(0.0),
                Kind::Pid | Kind::SentPointer => false,
                _ => true,
            };
        };
        match &self[id] {
            Object::String(bytes) => !bytes.is_empty(),
            Object::Bits(bits) => !bits.is_zero(),
            Object::Vector(elements) => !elements.is_empty(),
            Object::Struct(fields) => !fields.is_empty(),
            Object::FileStream(stream) => stream.borrow().is_open(),
            Object::Text(_) => false,
            _ => true,
        }
    }
}

impl Index<Id> for Heap {
    type Output = Object;

    #[inline(always)]
    fn index(&self, id: Id) -> &Object {
        &self.cells[id.0 as usize].object
    }
}

impl IndexMut<Id> for Heap {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut Object {
        &mut self.cells[id.0 as usize].object
    }
}
