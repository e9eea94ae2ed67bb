//! Deep copies, within a process and for another one.

use std::mem;

use rustc_hash::FxHashMap;

use super::Heap;
use crate::isa::Tag;
use crate::machine::MAX_MEMORY;
use crate::machine::fault::{self, Exception, Result};
use crate::machine::object::{Closure, Object};
use crate::machine::value::{Id, Kind, Pid, SentPointer, Slot, Value};

impl Heap {
    /// A deep copy of a resolved value. Its closures go on sharing what the originals share.
    #[inline(always)]
    pub fn copy(&mut self, value: Value) -> Result<Slot> {
        match value.cell() {
            None => Ok(Slot::owning(value)),
            Some(id) => self.copy_object(id),
        }
    }

    fn copy_object(&mut self, id: Id) -> Result<Slot> {
        match self[id].clone_leaf() {
            Some(leaf) => Ok(self.alloc(leaf)),
            None => Copier::new(self, None).copy(Value::in_cell(Kind::Object, id)),
        }
    }

    /// Cuts a value's ties to the process that it leaves: pointers to it and in it expire, and it
    /// no longer shares anything.
    pub fn export(&mut self, slot: Slot, sender: Pid) -> Slot {
        if slot.peek().cell().is_none() && slot.peek().kind() != Kind::Pointer {
            return slot;
        }
        match Copier::new(self, Some(sender)).copy(slot.peek()) {
            Ok(copy) => {
                self.free(slot);
                copy
            }
            // Only a lack of memory stops this copy, and that ends the run.
            Err(_) => {
                self.meter.add(MAX_MEMORY);
                slot
            }
        }
    }
}

/// Copies from the top down: a copy holds vacant cells until their turn comes.
struct Copier<'a> {
    heap: &'a mut Heap,
    /// Each original, and the cell for its copy.
    pending: Vec<(Id, Id)>,
    /// For an export, the process that the value leaves.
    sender: Option<Pid>,
    /// For an export, the replacement for each shared cell.
    exported: FxHashMap<Id, Value>,
}

impl<'a> Copier<'a> {
    fn new(heap: &'a mut Heap, sender: Option<Pid>) -> Self {
        Self { heap, pending: Vec::new(), sender, exported: FxHashMap::default() }
    }

    fn copy(mut self, value: Value) -> Result<Slot> {
        let root = self.promise(value);
        while let Some((from, to)) = self.pending.pop() {
            let original = mem::take(&mut self.heap[from]);
            let copy = self.shallow(&original);
            self.heap[from] = original;
            match copy {
                Ok(copy) => self.heap.fill(to, copy),
                Err(fault) => {
                    self.heap.free(root);
                    return Err(fault);
                }
            }
        }
        Ok(root)
    }

    /// The copy of a slot's contents, whose objects may still be pending.
    fn promise(&mut self, contents: Value) -> Slot {
        let Some(shared) = contents.cell().filter(|_| contents.kind() == Kind::Shared) else {
            return self.promise_unshared(contents);
        };
        match (self.sender, self.exported.get(&shared)) {
            (None, _) => self.heap.add_owner(contents),
            (_, Some(&copy)) => self.heap.add_owner(copy),
            (_, None) => {
                let value = self.promise_unshared(contents);
                let copy = self.heap.alloc_as(Kind::Shared, Object::Holder { value, owners: 1 });
                self.exported.insert(shared, copy.peek());
                copy
            }
        }
    }

    fn promise_unshared(&mut self, contents: Value) -> Slot {
        let value = self.heap.resolve(contents);
        match (value.cell(), self.sender) {
            (Some(original), _) => {
                let copy = self.heap.alloc(Object::Vacant);
                self.pending.extend(copy.peek().cell().map(|copy| (original, copy)));
                copy
            }
            (None, Some(maker)) if value.kind() == Kind::Pointer => SentPointer { maker }.into(),
            (None, _) => Slot::owning(value),
        }
    }

    fn shallow(&mut self, original: &Object) -> Result<Object> {
        if self.heap.meter.is_exhausted() {
            return Err(fault::plain("the copy does not fit in memory"));
        }
        let is_export = self.sender.is_some();
        Ok(match original {
            Object::Vector(elements) => {
                Object::Vector(elements.iter().map(|it| self.promise(it.peek())).collect())
            }
            Object::Struct(fields) => Object::Struct(
                fields.iter().map(|(key, field)| (key, self.promise(field.peek()))).collect(),
            ),
            &Object::Closure(Closure { function, registers: old }) => {
                let registers = self.heap.new_set(old.len());
                for (from, to) in old.places().zip(registers.places()) {
                    self.heap[to] = self.promise(self.heap[from].peek());
                }
                Object::Closure(Closure { function, registers })
            }
            Object::Exception(exception) if is_export => Object::Exception(Box::new(Exception {
                tag: exception.tag.clone(),
                message: exception.message.clone(),
                value: self.promise(exception.value.peek()),
                is_anonymous: exception.is_anonymous,
                origin: exception.origin.clone(),
            })),
            Object::Request(request) if is_export => Object::Request(request.clone()),
            Object::FileStream(stream) if is_export => Object::FileStream(stream.clone()),
            Object::Port(port) if is_export => Object::Port(port.clone()),
            Object::Request(_) => return Err(fault::tagged(Tag::IoRequest, "not copyable")),
            Object::FileStream(_) => return Err(fault::plain("Fstream is not copyable")),
            Object::Port(_) => return Err(fault::tagged(Tag::NotCopyable, "")),
            other => other.clone_leaf().ok_or_else(|| fault::plain("not copyable"))?,
        })
    }
}
