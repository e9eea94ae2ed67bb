//! Where objects and registers live, and how values are freed.
//!
//! Nothing here recurses, however deeply values are nested.

mod copy;
mod objects;
mod registers;

use std::ops::{Deref, DerefMut, Index, IndexMut};

pub(super) use self::objects::{Objects, scalar_name};
use self::registers::Arena;
pub(super) use self::registers::{Place, Registers};
use super::object::Object;
use super::value::{Id, Slot, Value};

/// The [`Objects`], whose methods it also has, and the registers. They are apart so that an
/// instruction can hold on to its registers while it changes an object.
#[derive(Debug, Default)]
pub(super) struct Heap {
    objects: Objects,
    arena: Arena,
    /// Values that are about to be freed.
    doomed: Vec<Value>,
}

impl Heap {
    /// Destroys a value and all that it holds.
    #[inline(always)]
    pub fn free(&mut self, slot: Slot) {
        if slot.peek().cell().is_some() {
            self.free_deeply(slot.peek());
        }
    }

    fn free_deeply(&mut self, value: Value) {
        if !self.free_leaf(value) {
            self.free_containers(value);
        }
    }

    #[inline(never)]
    fn free_containers(&mut self, value: Value) {
        let mut next = Some(value);
        while let Some(value) = next {
            if !self.free_leaf(value)
                && let Some(id) = value.cell()
            {
                self.free_container(id);
            }
            next = self.doomed.pop();
        }
    }

    /// Frees an object, and dooms what it holds.
    #[inline(always)]
    fn free_container(&mut self, id: Id) {
        let object = &mut self.objects[id];
        if let Object::Holder { owners: owners @ 2.., .. } = object {
            *owners -= 1;
            return;
        }
        let weight = object.weight();
        let mut doom = |slot: &Slot| {
            if slot.peek().cell().is_some() {
                self.doomed.push(slot.peek());
            }
        };
        match &*object {
            Object::Holder { value, .. } => doom(value),
            Object::Vector(elements) => elements.iter().for_each(doom),
            Object::Struct(fields) => fields.iter().for_each(|(_, value)| doom(value)),
            Object::Exception(exception) => doom(&exception.value),
            Object::Closure(closure) => self.arena.release(closure.registers, &mut self.doomed),
            _ => {}
        }
        *object = Object::Vacant;
        self.meter.subtract(weight);
        self.recycle(id);
    }
}

impl Deref for Heap {
    type Target = Objects;

    #[inline(always)]
    fn deref(&self) -> &Objects {
        &self.objects
    }
}

impl DerefMut for Heap {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Objects {
        &mut self.objects
    }
}

impl Index<Id> for Heap {
    type Output = Object;

    #[inline(always)]
    fn index(&self, id: Id) -> &Object {
        &self.objects[id]
    }
}

impl IndexMut<Id> for Heap {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut Object {
        &mut self.objects[id]
    }
}
