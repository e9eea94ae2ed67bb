//! The instructions on vectors and structs.

use std::mem;

use crate::ir::{Register, Set};
use crate::isa::Tag;
use crate::machine::code::{Operand, Operands};
use crate::machine::fault::{self, Fault, Result};
use crate::machine::interpreter::Cpu;
use crate::machine::object::{Object, Struct, Variant, Vector};
use crate::machine::value::{Atom, SentPointer, Slot, Value};
use crate::semantics::index::{self, DEFAULT_INSERT, DEFAULT_POP};

impl Cpu<'_, '_> {
    /// `vlen` and `textlength`
    pub(super) fn length<T: Variant>(
        &mut self,
        target: &Operand,
        source: &Operand,
        length: impl Fn(&T) -> usize,
    ) -> Result<()> {
        self.assign(target, |cpu| Ok(length(cpu.object(source)?) as i64))
    }

    /// `vector`
    pub(super) fn pack(&mut self, [target, first, count, _]: &Operands) -> Result<()> {
        let (target, first, count) = (target.register()?, first.register()?, count.count()?);
        let range = usize::from(first.index)..usize::from(first.index) + usize::from(count);
        let locals = self.process.stack.frame.locals;
        if target.index != first.index && range.contains(&target.index.into()) {
            return Err(fault::plain("vector would pack itself"));
        }
        if range.end >= locals.len().into() {
            return Err(fault::plain("vector: packing outside of register set range"));
        }
        for index in range.clone() {
            let place = self.place(&Register::direct(first.set, index as u16).into())?;
            if self.machine.heap[place].is_empty() {
                return Err(fault::plain("vector: cannot pack null register"));
            }
        }
        if count > 0 && first.set != Set::Local {
            let set = first.set as u8;
            let message = "packing vector from non-local register set is not allowed";
            return Err(fault::plain(format!("{message}: {set} {count}")));
        }
        self.assign_object(&Register::direct(target.set, target.index).into(), |cpu| {
            let places = locals.places().skip(range.start).take(range.len());
            Ok(Object::Vector(places.map(|place| cpu.machine.heap[place].take()).collect()))
        })
    }

    /// The index of `vinsert` or `vpop`, which `*` cannot reach.
    #[inline(always)]
    fn index_or(&mut self, index: &Operand, default: i64) -> Result<i64> {
        if self.place_or_void(index)?.is_some() { self.scalar(index) } else { Ok(default) }
    }

    /// The vector that an operand reaches, and its length.
    #[inline(always)]
    fn vector(&mut self, operand: &Operand) -> Result<(Value, usize)> {
        let vector = self.read(operand)?;
        Ok((vector, self.machine.heap.view::<Vector>(vector)?.len()))
    }

    /// Adds an element, and charges for any growth of the vector's storage.
    #[inline(always)]
    fn grow(&mut self, vector: Value, add: impl FnOnce(&mut Vector)) -> Result<()> {
        let elements = self.machine.heap.view_mut::<Vector>(vector)?;
        let capacity = elements.capacity();
        add(elements);
        let growth = elements.capacity() - capacity;
        self.machine.heap.meter.add(growth * size_of::<Slot>());
        Ok(())
    }

    pub(super) fn push(&mut self, vector: &Operand, value: &Operand) -> Result<()> {
        let (vector, element) = (self.expect::<Vector>(vector)?, self.take_or_copy(value)?);
        self.grow(vector, |elements| elements.push_back(element))
    }

    pub(super) fn insert(&mut self, [vector, value, index, _]: &Operands) -> Result<()> {
        let ((vector, length), element) = (self.vector(vector)?, self.take_or_copy(value)?);
        let index = self.index_or(index, DEFAULT_INSERT);
        match index.and_then(|index| Ok(index::insertion(index, length)?)) {
            Ok(position) => self.grow(vector, |elements| elements.insert(position, element)),
            Err(fault) => {
                self.machine.heap.free(element);
                Err(fault)
            }
        }
    }

    pub(super) fn pop(&mut self, [target, vector, index, _]: &Operands) -> Result<()> {
        let (target, (vector, length)) = (self.place_or_void(target)?, self.vector(vector)?);
        let position = index::element(self.index_or(index, DEFAULT_POP)?, length)?;
        let elements = self.machine.heap.view_mut::<Vector>(vector)?;
        let is_last = position + 1 == length;
        let element = if is_last { elements.pop_back() } else { elements.remove(position) };
        self.deliver(target, element.unwrap_or_default())
    }

    /// A pointer to an element or a field, which has expired already if that is empty.
    fn point_into<T: Variant>(
        &mut self,
        container: Value,
        slot: impl Fn(&mut T) -> Option<&mut Slot>,
    ) -> Slot {
        let pointer = container.cell().and_then(|id| self.machine.heap.point_into(id, slot));
        pointer.map_or(SentPointer { maker: self.process.identity.pid }.into(), Slot::from)
    }

    pub(super) fn point_at_element(&mut self, [target, vector, index, _]: &Operands) -> Result<()> {
        self.assign(target, |cpu| {
            let (vector, length) = cpu.vector(vector)?;
            let position = index::element(cpu.scalar(index)?, length)?;
            Ok(cpu.point_into(vector, |elements: &mut Vector| elements.get_mut(position)))
        })
    }

    #[inline(always)]
    fn field(&mut self, fields: &Operand, key: &Operand) -> Result<(Value, Atom)> {
        Ok((self.expect::<Struct>(fields)?, self.scalar(key)?))
    }

    #[cold]
    fn no_field(&self, key: Atom) -> Fault {
        let key = &self.machine.program.module.symbols[key.0];
        fault::tagged(Tag::InvalidFieldAccess, format!("invalid field access: '{key}'"))
    }

    pub(super) fn set_field(&mut self, [fields, key, value, _]: &Operands) -> Result<()> {
        let ((fields, key), value) = (self.field(fields, key)?, self.take_or_copy(value)?);
        let heap = &mut self.machine.heap;
        let fields = heap.view_mut::<Struct>(fields)?;
        if let Some(field) = fields.position(key).and_then(|position| fields.at(position)) {
            let old = mem::replace(field, value);
            heap.free(old);
        } else {
            let weight = fields.weight();
            fields.add(key, value);
            let growth = fields.weight() - weight;
            heap.meter.add(growth);
        }
        Ok(())
    }

    pub(super) fn remove_field(&mut self, [target, fields, key, _]: &Operands) -> Result<()> {
        let (target, (fields, key)) = (self.place_or_void(target)?, self.field(fields, key)?);
        let value = self.machine.heap.view_mut::<Struct>(fields)?.remove(key);
        let value = value.ok_or_else(|| self.no_field(key))?;
        self.deliver(target, value)
    }

    pub(super) fn point_at_field(&mut self, [target, fields, key, _]: &Operands) -> Result<()> {
        let (target, (fields, key)) = (self.place_or_void(target)?, self.field(fields, key)?);
        let Some(target) = target else { return Ok(()) };
        let position = self.machine.heap.view::<Struct>(fields)?.position(key);
        let position = position.ok_or_else(|| self.no_field(key))?;
        let pointer = self.point_into(fields, |fields: &mut Struct| fields.at(position));
        self.machine.heap.set(target, pointer);
        Ok(())
    }

    pub(super) fn keys(&mut self, target: &Operand, fields: &Operand) -> Result<()> {
        self.assign_object(target, |cpu| {
            let mut keys: Vec<_> =
                cpu.object::<Struct>(fields)?.iter().map(|(key, _)| key).collect();
            keys.sort_unstable_by_key(|key| &cpu.machine.program.module.symbols[key.0]);
            Ok(Object::Vector(keys.into_iter().map(Slot::from).collect()))
        })
    }
}
