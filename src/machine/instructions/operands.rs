//! From operands to registers and values.

use crate::ir::{Access, GLOBAL_REGISTERS, Register, STATIC_REGISTERS, Set};
use crate::isa::Tag;
use crate::machine::code::Operand;
use crate::machine::fault::{self, Fault, Result};
use crate::machine::heap::{Place, Registers, scalar_name};
use crate::machine::interpreter::Cpu;
use crate::machine::object::{Object, Variant};
use crate::machine::value::{Kind, Pointer, Scalar, SentPointer, Slot, Value};
use crate::semantics::index;

impl Cpu<'_, '_> {
    /// The register, if the operand is `%n local` and there is such a register.
    #[inline(always)]
    pub(super) fn local(&self, operand: &Operand) -> Option<Place> {
        self.process.stack.frame.locals.place(operand.local)
    }

    /// The contents of `%n local`. Any other operand looks empty, and needs [`Self::read`].
    #[inline(always)]
    pub(super) fn peek(&self, operand: &Operand) -> Value {
        self.local(operand).map_or(Value::EMPTY, |place| self.machine.heap[place].peek())
    }

    #[inline(always)]
    fn registers(&mut self, set: Set) -> Result<Registers> {
        let stack = &self.process.stack;
        match set {
            Set::Local => Ok(stack.frame.locals),
            Set::Parameters => Ok(stack.frame.parameters),
            Set::Arguments => stack
                .pending_frame
                .ok_or_else(|| fault::plain("arguments accessed without a frame")),
            Set::Global | Set::Static => Ok(self.lasting_registers(set)),
        }
    }

    #[inline(never)]
    fn lasting_registers(&mut self, set: Set) -> Registers {
        let (process, heap) = (&mut *self.process, &mut self.machine.heap);
        if set == Set::Global {
            return *process.globals.get_or_insert_with(|| heap.new_set(GLOBAL_REGISTERS));
        }
        let function = process.stack.frame.function;
        *process.statics.entry(function).or_insert_with(|| heap.new_set(STATIC_REGISTERS))
    }

    /// The register that an operand names, after following `@` but not `*`.
    #[inline(always)]
    pub(in crate::machine) fn locate(&mut self, register: Register) -> Result<Place> {
        let set = self.registers(register.set)?;
        let Some(place) = set.place(register.index) else {
            return Err(fault::no_such_register(register.index.into()));
        };
        if register.access == Access::Indirect { self.follow(set, register) } else { Ok(place) }
    }

    #[inline(never)]
    fn follow(&mut self, set: Registers, register: Register) -> Result<Place> {
        let index: i64 = self.scalar(&Register { access: Access::Direct, ..register }.into())?;
        if index < 0 {
            return Err(fault::tagged(Tag::InvalidRegisterIndex, "registers cannot be negative"));
        }
        let place = index.try_into().ok().and_then(|index| set.place(index));
        place.ok_or_else(|| fault::no_such_register(index))
    }

    /// The register itself, to write or to empty.
    #[inline(always)]
    pub(super) fn place(&mut self, operand: &Operand) -> Result<Place> {
        self.local(operand).map_or_else(|| self.any_place(operand), Ok)
    }

    #[inline(never)]
    fn any_place(&mut self, operand: &Operand) -> Result<Place> {
        let register = operand.register()?;
        if register.access == Access::Pointer {
            return Err(fault::tagged(Tag::InvalidAccess, "pointer dereference not allowed"));
        }
        self.locate(register)
    }

    #[inline(always)]
    pub(super) fn place_or_void(&mut self, operand: &Operand) -> Result<Option<Place>> {
        if operand.is_void() { Ok(None) } else { self.place(operand).map(Some) }
    }

    /// The value that an operand reaches.
    #[inline(always)]
    pub(super) fn read(&mut self, operand: &Operand) -> Result<Value> {
        let value = self.peek(operand);
        if value.is_resolved() { Ok(value) } else { self.read_indirectly(operand) }
    }

    #[inline(always)]
    fn read_indirectly(&mut self, operand: &Operand) -> Result<Value> {
        let (heap, locals) = (&self.machine.heap, self.process.stack.frame.locals);
        let pointer = locals.place(operand.pointer).and_then(|place| heap[place].peek().get());
        pointer.and_then(|pointer| heap.pointee(pointer)).map_or_else(|| self.read_any(operand), Ok)
    }

    #[inline(never)]
    fn read_any(&mut self, operand: &Operand) -> Result<Value> {
        let (_, contents) = self.reach(operand)?;
        Ok(self.machine.heap.resolve(contents))
    }

    /// The register that an operand names, and the value that it reaches, still pinned or shared.
    #[inline(always)]
    pub(super) fn reach(&mut self, operand: &Operand) -> Result<(Place, Value)> {
        let register = operand.register()?;
        let place = self.locate(register)?;
        match self.machine.heap[place].peek() {
            contents if contents.is_empty() => Err(fault::empty_register(register.index)),
            contents if register.access == Access::Pointer => {
                Ok((place, self.dereference(contents)?))
            }
            contents => Ok((place, contents)),
        }
    }

    /// The target of a pointer, still pinned if it is a scalar.
    #[inline(always)]
    pub(in crate::machine) fn dereference(&self, pointer: Value) -> Result<Value> {
        let (heap, pointer) = (&self.machine.heap, self.machine.heap.resolve(pointer));
        let target = pointer.get::<Pointer>().and_then(|pointer| heap.target(pointer));
        target.ok_or_else(|| self.bad_pointer(pointer))
    }

    #[cold]
    fn bad_pointer(&self, value: Value) -> Fault {
        if value.get::<SentPointer>().is_some_and(|it| it.maker != self.process.identity.pid) {
            return fault::tagged(Tag::InvalidDereference, "outside of original process");
        }
        if matches!(value.kind(), Kind::Pointer | Kind::SentPointer) {
            return fault::tagged(Tag::ExpiredPointer, "");
        }
        let found = self.machine.heap.type_name(value);
        fault::tagged(Tag::NotAPointer, format!("dereferenced value is not a pointer: {found}"))
    }

    #[inline(always)]
    pub(super) fn scalar<T: Scalar>(&mut self, operand: &Operand) -> Result<T> {
        if let Some(scalar) = self.peek(operand).get() {
            return Ok(scalar);
        }
        let value = self.read_indirectly(operand)?;
        value.get().ok_or_else(|| self.machine.heap.wrong_type(scalar_name(T::KIND), value))
    }

    pub(super) fn unsigned(&mut self, operand: &Operand) -> Result<u64> {
        Ok(index::unsigned(self.scalar(operand)?)?)
    }

    /// Like [`Self::read`], for a value that must be a `T`.
    #[inline(always)]
    pub(super) fn expect<T: Variant>(&mut self, operand: &Operand) -> Result<Value> {
        let value = self.read(operand)?;
        self.machine.heap.view::<T>(value).map(|_| value)
    }

    #[inline(always)]
    pub(super) fn object<T: Variant>(&mut self, operand: &Operand) -> Result<&T> {
        let value = self.read(operand)?;
        self.machine.heap.view(value)
    }

    #[inline(always)]
    pub(super) fn object_mut<T: Variant>(&mut self, operand: &Operand) -> Result<&mut T> {
        let value = self.read(operand)?;
        self.machine.heap.view_mut(value)
    }

    #[inline(always)]
    pub(super) fn both<T: Variant>(&mut self, left: &Operand, right: &Operand) -> Result<(&T, &T)> {
        let (left, right) = (self.expect::<T>(left)?, self.read(right)?);
        Ok((self.machine.heap.view(left)?, self.machine.heap.view(right)?))
    }

    #[inline(always)]
    pub(super) fn truth(&mut self, operand: &Operand) -> Result<bool> {
        self.read(operand).map(|value| self.machine.heap.is_true(value))
    }

    /// Empties a register, which may be empty already.
    #[inline(always)]
    pub(super) fn take(&mut self, operand: &Operand) -> Result<Slot> {
        let place = self.place(operand)?;
        Ok(self.machine.heap[place].take())
    }

    #[inline(always)]
    pub(super) fn copy_of(&mut self, operand: &Operand) -> Result<Slot> {
        let value = self.read(operand)?;
        self.machine.heap.copy(value)
    }

    /// What a container is to hold: the register's contents, or a copy of what `*` reaches.
    #[inline(always)]
    pub(super) fn take_or_copy(&mut self, operand: &Operand) -> Result<Slot> {
        match operand.register()?.access {
            Access::Pointer => self.copy_of(operand),
            Access::Direct | Access::Indirect => self.take(operand),
        }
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
    pub(super) fn assign<T: Into<Slot>>(
        &mut self,
        target: &Operand,
        value: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<()> {
        let place = self.place(target)?;
        let value = value(self)?.into();
        self.machine.heap.set(place, value);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn assign_object(
        &mut self,
        target: &Operand,
        object: impl FnOnce(&mut Self) -> Result<Object>,
    ) -> Result<()> {
        let place = self.place(target)?;
        let object = object(self)?;
        let slot = self.machine.heap.alloc(object);
        self.machine.heap.set(place, slot);
        Ok(())
    }
}
