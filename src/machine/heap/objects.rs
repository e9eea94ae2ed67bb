//! The cells that hold objects.
//!
//! An object keeps one cell for as long as it exists, so moving it moves only the cell's number. A
//! pointer is that number and the cell's generation, which changes when the cell is freed. A scalar
//! gets a cell only when a pointer is made to it.

use std::mem;
use std::ops::{Index, IndexMut};

use crate::isa::Tag;
use crate::machine::fault::{self, Fault, Result};
use crate::machine::meter::Meter;
use crate::machine::object::{Bytes, Object, Variant};
use crate::machine::text::Text;
use crate::machine::value::{Id, Kind, Pointer, Slot, Value};

#[derive(Debug, Default)]
struct Cell {
    object: Object,
    generation: u32,
}

#[derive(Debug, Default)]
pub(in crate::machine) struct Objects {
    pub meter: Meter,
    cells: Vec<Cell>,
    vacant_cells: Vec<Id>,
}

/// The name in type errors of a kind of scalar.
pub(in crate::machine) const fn scalar_name(kind: Kind) -> &'static str {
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

impl Objects {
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
    pub(super) fn alloc_as(&mut self, kind: Kind, object: Object) -> Slot {
        let id = self.vacant_cell();
        self.fill(id, object);
        Slot::owning(Value::in_cell(kind, id))
    }

    #[inline(always)]
    fn vacant_cell(&mut self) -> Id {
        self.vacant_cells.pop().unwrap_or_else(|| self.add_cell())
    }

    #[inline(always)]
    pub(super) fn fill(&mut self, vacant: Id, object: Object) {
        self.meter.add(object.weight());
        // A vacant cell has nothing to drop.
        mem::forget(mem::replace(&mut self[vacant], object));
    }

    #[cold]
    fn add_cell(&mut self) -> Id {
        self.meter.add(size_of::<Cell>() + size_of::<Id>());
        self.cells.push(Cell::default());
        Id(self.cells.len() as u32 - 1)
    }

    /// Frees a pinned scalar or a text, which are by far the commonest, and nothing else.
    #[inline(always)]
    pub fn free_leaf(&mut self, value: Value) -> bool {
        let Some(id) = value.cell() else { return true };
        match &mut self[id] {
            // What it holds needs no dropping, so it can stay until the cell is filled again.
            _ if value.kind() == Kind::Pinned => {}
            object @ Object::Text(_) => *object = Object::Vacant,
            _ => return false,
        }
        self.recycle(id);
        true
    }

    /// [`Self::free_leaf`], kept out of a loop that seldom needs it.
    #[cold]
    #[inline(never)]
    pub fn free_leaf_apart(&mut self, value: Value) -> bool {
        self.free_leaf(value)
    }

    /// If a value is a text, expires the pointers to it, so that a new text can take over its cell.
    #[inline(always)]
    pub(super) fn reuse_text(&mut self, old: Value) -> Option<&mut Text> {
        match self.cells.get_mut(old.cell()?.0 as usize)? {
            Cell { object: Object::Text(text), generation } if *generation < u32::MAX - 1 => {
                *generation += 1;
                Some(text)
            }
            _ => None,
        }
    }

    /// Expires the pointers to a vacant cell, and offers it for reuse.
    #[inline(always)]
    pub(super) fn recycle(&mut self, id: Id) {
        let generation = &mut self.cells[id.0 as usize].generation;
        *generation += 1;
        // A cell that has run out of generations is retired, or its pointers would revive.
        if *generation < u32::MAX {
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

    /// A pointer to the contents of a slot, unless it is empty. A scalar needs a cell for that, and
    /// then the second result must take its place in the slot.
    #[inline(always)]
    pub fn pointer_to(&mut self, contents: Value) -> Option<(Pointer, Option<Slot>)> {
        let (cell, pinned) = match contents.cell() {
            Some(shared) if contents.kind() == Kind::Shared => (self.pin_shared(shared), None),
            Some(cell) => (cell, None),
            None if contents.is_empty() => return None,
            None => {
                let cell = self.pin(contents);
                (cell, Some(Slot::owning(Value::in_cell(Kind::Pinned, cell))))
            }
        };
        Some((Pointer { cell, generation: self.cells[cell.0 as usize].generation }, pinned))
    }

    /// A pointer to an element or a field of the container in a cell, unless that is empty.
    #[inline(always)]
    pub fn point_into<T: Variant>(
        &mut self,
        container: Id,
        slot: impl Fn(&mut T) -> Option<&mut Slot>,
    ) -> Option<Pointer> {
        let contents = slot(self.get_mut(container)?)?.peek();
        let (pointer, pinned) = self.pointer_to(contents)?;
        if let Some(pinned) = pinned {
            *slot(self.get_mut(container)?)? = pinned;
        }
        Some(pointer)
    }

    #[inline(always)]
    fn pin(&mut self, scalar: Value) -> Id {
        let id = self.vacant_cell();
        // Built in its place, and a vacant cell has nothing to drop.
        mem::forget(mem::replace(
            &mut self[id],
            Object::Holder { value: Slot::owning(scalar), owners: 1 },
        ));
        id
    }

    /// The cell of the value that a shared cell holds, which is given one if it has none.
    #[inline(never)]
    fn pin_shared(&mut self, shared: Id) -> Id {
        let value = self.held(shared).map_or(Value::EMPTY, |held| held.peek());
        value.cell().unwrap_or_else(|| {
            let cell = self.pin(value);
            if let Some(held) = self.held(shared) {
                *held = Slot::owning(Value::in_cell(Kind::Pinned, cell));
            }
            cell
        })
    }

    /// The resolved value that a pointer points at, unless it has expired.
    #[inline(always)]
    pub fn pointee(&self, pointer: Pointer) -> Option<Value> {
        let cell = &self.cells[pointer.cell.0 as usize];
        (cell.generation == pointer.generation).then(|| match &cell.object {
            Object::Holder { value, .. } => value.peek(),
            _ => Value::in_cell(Kind::Object, pointer.cell),
        })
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

    #[inline(always)]
    pub fn get_mut<T: Variant>(&mut self, id: Id) -> Option<&mut T> {
        T::of_mut(&mut self[id])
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
                Kind::Float => value.get() != Some(0.0),
                Kind::Pid | Kind::SentPointer => false,
                _ => value.as_condition().unwrap_or(true),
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

impl Index<Id> for Objects {
    type Output = Object;

    #[inline(always)]
    fn index(&self, id: Id) -> &Object {
        &self.cells[id.0 as usize].object
    }
}

impl IndexMut<Id> for Objects {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut Object {
        &mut self.cells[id.0 as usize].object
    }
}
