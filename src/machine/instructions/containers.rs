//! The instructions on vectors and structs.

use super::operands::register;
use crate::ir::{Operand, Register, Set};
use crate::isa::Tag;
use crate::machine::fault::{self, Fault, Result};
use crate::machine::heap::{Id, Owned, Slot};
use crate::machine::interpreter::Cpu;
use crate::machine::value::{Atom, Struct, Value, Vector};

/// Where `index` leads in a vector of `length` elements, which has `positions` valid ones.
fn position(index: i64, length: usize, positions: usize) -> Result<usize> {
    let position = if index < 0 { index + length as i64 } else { index };
    usize::try_from(position).ok().filter(|&position| position < positions).ok_or_else(|| {
        let message = match (positions, index) {
            (0, _) => format!("positive index {index} with empty vector"),
            (_, 0..) => format!("positive index {index} with size {length}"),
            _ => format!("negative index {index} with size {length}"),
        };
        fault::tagged(Tag::OutOfBounds, message)
    })
}

fn no_field(key: &str) -> Fault {
    fault::tagged(Tag::InvalidFieldAccess, format!("invalid field access: '{key}'"))
}

impl Cpu<'_, '_> {
    pub(super) fn pack(&mut self, target: Operand, first: Operand, count: u16) -> Result<()> {
        let (target, first) = (register(target)?, register(first)?);
        let range = usize::from(first.index)..usize::from(first.index) + usize::from(count);
        let locals = self.process.stack.frame.locals;
        if target.index != first.index && range.contains(&target.index.into()) {
            return Err(fault::plain("vector would pack itself"));
        }
        if range.end >= self.machine.heap.slots(locals).len() {
            return Err(fault::plain("vector: packing outside of register set range"));
        }
        for index in range.clone() {
            let place = self.place(Register::direct(first.set, index as u16).into())?;
            if self.machine.heap[place].is_none() {
                return Err(fault::plain("vector: cannot pack null register"));
            }
        }
        if count > 0 && first.set != Set::Local {
            let set = first.set as u8;
            let message = "packing vector from non-local register set is not allowed";
            return Err(fault::plain(format!("{message}: {set} {count}")));
        }
        self.assign(Register::direct(target.set, target.index).into(), |cpu| {
            Ok(Value::Vector(
                cpu.machine.heap.slots(locals)[range].iter_mut().map(Slot::take).collect(),
            ))
        })
    }

    /// The index of `vinsert` or `vpop`, which `*` cannot reach.
    fn index_or(&mut self, index: Operand, default: i64) -> Result<i64> {
        if self.place_or_void(index)?.is_some() { self.integer(index) } else { Ok(default) }
    }

    fn length(&self, vector: Id) -> Result<usize> {
        self.view::<Vector>(vector).map(Vector::len)
    }

    /// Inserts at an index, or appends.
    pub(super) fn insert(
        &mut self,
        vector: Operand,
        value: Operand,
        index: Option<Operand>,
    ) -> Result<()> {
        let vector = self.read(vector)?;
        let length = self.length(vector)?;
        let element = self.take_or_copy(value)?;
        let at = index
            .map_or(Ok(length), |index| position(self.index_or(index, 0)?, length, length + 1));
        match at {
            Ok(at) => {
                if element.is_none() {
                    self.machine.heap.charge(size_of::<Slot>());
                }
                self.view_mut::<Vector>(vector).map(|vector| vector.insert(at, element))
            }
            Err(fault) => {
                self.machine.heap.free(element);
                Err(fault)
            }
        }
    }

    pub(super) fn pop(&mut self, target: Operand, vector: Operand, index: Operand) -> Result<()> {
        let (target, vector) = (self.place_or_void(target)?, self.read(vector)?);
        let length = self.length(vector)?;
        let at = position(self.index_or(index, -1)?, length, length)?;
        let element = self.view_mut::<Vector>(vector)?.remove(at).flatten();
        self.deliver(target, element)
    }

    pub(super) fn point_at_element(&mut self, vector: Operand, index: Operand) -> Result<Value> {
        let vector = self.read(vector)?;
        let length = self.length(vector)?;
        let at = position(self.integer(index)?, length, length)?;
        Ok(self.pointer_to(self.view::<Vector>(vector)?[at].as_ref().map(Owned::id)))
    }

    pub(super) fn vector_length(&mut self, vector: Operand) -> Result<Value> {
        Ok(Value::Integer(self.get::<Vector>(vector)?.len() as i64))
    }

    fn field(&mut self, fields: Operand, key: Operand) -> Result<(Id, Atom)> {
        Ok((self.expect::<Struct>(fields)?, self.get::<Atom>(key)?.clone()))
    }

    pub(super) fn set_field(
        &mut self,
        fields: Operand,
        key: Operand,
        value: Operand,
    ) -> Result<()> {
        let (fields, key) = self.field(fields, key)?;
        let value = self.take_or_copy(value)?;
        let old = self.view_mut::<Struct>(fields)?.insert(key, value);
        self.machine.heap.free(old.flatten());
        Ok(())
    }

    pub(super) fn remove_field(
        &mut self,
        target: Operand,
        fields: Operand,
        key: Operand,
    ) -> Result<()> {
        let target = self.place_or_void(target)?;
        let (fields, key) = self.field(fields, key)?;
        let value = self.view_mut::<Struct>(fields)?.remove(&key).ok_or_else(|| no_field(&key))?;
        self.deliver(target, value)
    }

    pub(super) fn point_at_field(
        &mut self,
        target: Operand,
        fields: Operand,
        key: Operand,
    ) -> Result<()> {
        let target = self.place_or_void(target)?;
        let (fields, key) = self.field(fields, key)?;
        if let Some(target) = target {
            let value = self.view::<Struct>(fields)?.get(&key).ok_or_else(|| no_field(&key))?;
            let pointer = self.pointer_to(value.as_ref().map(Owned::id));
            self.machine.heap.set(target, pointer);
        }
        Ok(())
    }

    pub(super) fn keys(&mut self, fields: Operand) -> Result<Value> {
        let keys: Vec<_> = self.get::<Struct>(fields)?.keys().cloned().collect();
        let atoms = keys.into_iter().map(|key| Some(self.machine.heap.alloc(Value::Atom(key))));
        Ok(Value::Vector(atoms.collect()))
    }
}
