//! From operands to registers and values.

use crate::ir::{Access, GLOBAL_REGISTERS, Operand, Register, STATIC_REGISTERS, Set};
use crate::isa::Tag;
use crate::machine::fault::{self, Result};
use crate::machine::heap::{Id, Owned, Place, Registers, Slot};
use crate::machine::interpreter::Cpu;
use crate::machine::value::{Pointer, Value, Variant};

#[inline]
pub(super) fn register(operand: Operand) -> Result<Register> {
    operand.register().ok_or_else(fault::malformed)
}

impl Cpu<'_, '_> {
    fn registers(&mut self, set: Set) -> Result<Registers> {
        let (process, heap) = (&mut *self.process, &mut self.machine.heap);
        let frame = &process.stack.frame;
        Ok(match set {
            Set::Local => frame.locals,
            Set::Parameters => frame.parameters,
            Set::Arguments => process
                .stack
                .pending_frame
                .ok_or_else(|| fault::plain("arguments accessed without a frame"))?,
            Set::Global => *process.globals.get_or_insert_with(|| heap.new_set(GLOBAL_REGISTERS)),
            Set::Static => *process
                .statics
                .entry(frame.function)
                .or_insert_with(|| heap.new_set(STATIC_REGISTERS)),
        })
    }

    /// The register that an operand names, after following `@` but not `*`.
    #[inline(always)]
    fn locate(&mut self, register: Register) -> Result<Place> {
        let set = match register.set {
            Set::Local => self.process.stack.frame.locals,
            other => self.registers(other)?,
        };
        let Some(place) = self.machine.heap.place(set, register.index) else {
            return Err(fault::no_such_register(register.index.into()));
        };
        if register.access == Access::Indirect { self.follow(set, register) } else { Ok(place) }
    }

    fn follow(&mut self, set: Registers, register: Register) -> Result<Place> {
        let index = self.integer(Register { access: Access::Direct, ..register }.into())?;
        if index < 0 {
            return Err(fault::tagged(Tag::InvalidRegisterIndex, "registers cannot be negative"));
        }
        let place = index.try_into().ok().and_then(|index| self.machine.heap.place(set, index));
        place.ok_or_else(|| fault::no_such_register(index))
    }

    /// The register itself, to write or to empty.
    #[inline(always)]
    pub(super) fn place(&mut self, operand: Operand) -> Result<Place> {
        let register = register(operand)?;
        if register.access == Access::Pointer {
            return Err(fault::tagged(Tag::InvalidAccess, "pointer dereference not allowed"));
        }
        self.locate(register)
    }

    #[inline(always)]
    pub(super) fn place_or_void(&mut self, operand: Operand) -> Result<Option<Place>> {
        if matches!(operand, Operand::Void) { Ok(None) } else { self.place(operand).map(Some) }
    }

    /// The value that an operand reaches.
    #[inline(always)]
    pub(super) fn read(&mut self, operand: Operand) -> Result<Id> {
        let register = register(operand)?;
        let place = self.locate(register)?;
        let heap = &self.machine.heap;
        let Some(owned) = &heap[place] else { return Err(fault::empty_register(register.index)) };
        let id = heap.resolve(owned.id());
        if register.access == Access::Pointer { self.dereference(id) } else { Ok(id) }
    }

    fn dereference(&self, id: Id) -> Result<Id> {
        match &self.machine.heap[id] {
            Value::Pointer(pointer) if pointer.maker != self.process.identity.pid => {
                Err(fault::tagged(Tag::InvalidDereference, "outside of original process"))
            }
            &Value::Pointer(pointer) => self
                .machine
                .heap
                .target(pointer)
                .ok_or_else(|| fault::tagged(Tag::ExpiredPointer, "")),
            other => Err(fault::tagged(
                Tag::NotAPointer,
                format!("dereferenced value is not a pointer: {}", other.type_name()),
            )),
        }
    }

    /// A pointer to a value, or an expired one for an empty element.
    pub(super) fn pointer_to(&self, id: Option<Id>) -> Value {
        let heap = &self.machine.heap;
        let target = id.map(|id| heap.address(heap.resolve(id)));
        Value::Pointer(Pointer { target, maker: self.process.identity.pid })
    }

    #[inline]
    pub(super) fn view<T: Variant>(&self, id: Id) -> Result<&T> {
        let value = &self.machine.heap[id];
        T::of(value).ok_or_else(|| fault::wrong_type(T::NAME, value))
    }

    #[inline]
    pub(super) fn view_mut<T: Variant>(&mut self, id: Id) -> Result<&mut T> {
        self.view::<T>(id)?;
        T::of_mut(&mut self.machine.heap[id]).ok_or_else(fault::malformed)
    }

    /// Like [`Self::read`], for a value that must be a `T`.
    #[inline]
    pub(super) fn expect<T: Variant>(&mut self, operand: Operand) -> Result<Id> {
        let id = self.read(operand)?;
        self.view::<T>(id).map(|_| id)
    }

    #[inline]
    pub(super) fn get<T: Variant>(&mut self, operand: Operand) -> Result<&T> {
        let id = self.read(operand)?;
        self.view(id)
    }

    #[inline]
    pub(super) fn get_mut<T: Variant>(&mut self, operand: Operand) -> Result<&mut T> {
        let id = self.read(operand)?;
        self.view_mut(id)
    }

    pub(super) fn both<T: Variant>(&mut self, left: Operand, right: Operand) -> Result<(&T, &T)> {
        let (left, right) = (self.expect::<T>(left)?, self.read(right)?);
        Ok((self.view(left)?, self.view(right)?))
    }

    #[inline]
    pub(super) fn integer(&mut self, operand: Operand) -> Result<i64> {
        self.get(operand).copied()
    }

    pub(super) fn unsigned(&mut self, operand: Operand) -> Result<u64> {
        self.integer(operand)?.try_into().map_err(|_| fault::plain("number is negative"))
    }

    #[inline(always)]
    pub(super) fn truth(&mut self, operand: Operand) -> Result<bool> {
        let id = self.read(operand)?;
        Ok(self.machine.heap.is_true(id))
    }

    /// Empties a register, which may be empty already.
    #[inline(always)]
    pub(super) fn take(&mut self, operand: Operand) -> Result<Slot> {
        let place = self.place(operand)?;
        Ok(self.machine.heap[place].take())
    }

    /// Empties a register that must hold a value.
    pub(super) fn take_value(&mut self, operand: Operand) -> Result<Owned> {
        let index = register(operand)?.index;
        self.take(operand)?.ok_or_else(|| fault::empty_register(index))
    }

    /// What a container is to hold: the register's contents, or a copy of what `*` reaches.
    pub(super) fn take_or_copy(&mut self, operand: Operand) -> Result<Slot> {
        if register(operand)?.access != Access::Pointer {
            return self.take(operand);
        }
        let id = self.read(operand)?;
        self.machine.heap.copy(id).map(Some)
    }

    /// Stores a result, or destroys it if the target is `void`.
    #[inline(always)]
    pub(in crate::machine) fn deliver(&mut self, target: Option<Place>, slot: Slot) -> Result<()> {
        match target {
            Some(place) => self.machine.heap.put(place, slot)?,
            None => self.machine.heap.free(slot),
        }
        Ok(())
    }

    /// Stores a new value. A bad target is noticed before any other operand is read.
    #[inline(always)]
    pub(super) fn assign(
        &mut self,
        target: Operand,
        value: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<()> {
        let place = self.place(target)?;
        let value = value(self)?;
        self.machine.heap.set(place, value);
        Ok(())
    }
}
