//! The shortcuts that need only the local registers and the objects.
//!
//! Each gives `None`, having changed nothing, if the instruction needs its general step.

use super::decode::{Binary, Outcomes, Source};
use crate::machine::heap::Objects;
use crate::machine::object::{Struct, Vector};
use crate::machine::value::{Atom, Id, Kind, Pointer, Slot, Value};
use crate::semantics::{Arithmetic, Number, index};

pub(super) struct Locals<'a> {
    pub slots: &'a mut [Slot],
    pub objects: &'a mut Objects,
}

impl Locals<'_> {
    /// Another view, to hand to a function that is not inlined. This one can then stay in the
    /// processor's registers.
    #[inline(always)]
    fn apart<T>(&mut self, work: impl FnOnce(&mut Locals<'_>) -> T) -> T {
        #[inline(never)]
        fn call<T>(
            slots: &mut [Slot],
            objects: &mut Objects,
            work: impl FnOnce(&mut Locals<'_>) -> T,
        ) -> T {
            work(&mut Locals { slots, objects })
        }
        call(self.slots, self.objects, work)
    }

    #[inline(always)]
    fn slot(&mut self, index: u16) -> Option<&mut Slot> {
        self.slots.get_mut(usize::from(index))
    }

    #[inline(always)]
    pub fn peek(&self, index: u16) -> Option<Value> {
        self.slots.get(usize::from(index)).map(Slot::peek)
    }

    /// The value that an operand reaches, which is still shared if it was.
    #[inline(always)]
    fn read(&self, source: &Source) -> Option<Value> {
        match self.peek(source.local) {
            Some(value) if value.kind() == Kind::Pinned => Some(self.objects.resolve(value)),
            Some(value) => Some(value),
            None => self.objects.pointee(self.peek(source.pointer)?.get()?),
        }
    }

    /// A register that holds nothing that would need freeing.
    #[inline(always)]
    fn spare(&mut self, index: u16) -> Option<&mut Slot> {
        self.slot(index).filter(|slot| slot.peek().cell().is_none())
    }

    #[inline(always)]
    pub fn set(&mut self, target: u16, value: impl Into<Slot>) -> Option<()> {
        let slot = self.slots.get_mut(usize::from(target))?;
        let is_free = slot.peek().cell().is_none() || self.objects.free_leaf_apart(slot.peek());
        is_free.then(|| *slot = value.into())
    }

    #[inline(always)]
    pub fn copy(&mut self, target: u16, source: &Source) -> Option<()> {
        match self.peek(source.local).filter(|value| value.is_scalar()) {
            Some(scalar) => self.set(target, Slot::owning(scalar)),
            None => self.apart(move |it| {
                it.set(target, Slot::owning(it.read(source).filter(|value| value.is_scalar())?))
            }),
        }
    }

    #[inline(always)]
    pub fn move_value(&mut self, target: u16, source: u16) -> Option<()> {
        self.spare(target)?;
        self.slots[usize::from(target)] = self.slot(source)?.take();
        Some(())
    }

    #[inline(always)]
    pub fn count(&mut self, counter: &Source, step: i64) -> Option<()> {
        let slot = match self.slots.get_mut(usize::from(counter.local)) {
            Some(slot) => slot,
            None => {
                let pointer: Pointer =
                    self.slots.get(usize::from(counter.pointer))?.peek().get()?;
                self.objects.target(pointer)?;
                self.objects.held(pointer.cell)?
            }
        };
        *slot = slot.peek().get::<i64>()?.wrapping_add(step).into();
        Some(())
    }

    #[inline(always)]
    fn integers(&self, Binary { left, right, .. }: &Binary) -> Option<(Number, Number)> {
        Some((
            Number::Integer(self.peek(left.local)?.get()?),
            Number::Integer(self.peek(right.local)?.get()?),
        ))
    }

    #[inline(always)]
    pub fn calculate(&mut self, operands: &Binary, operation: Arithmetic) -> Option<()> {
        if let Some((left, right)) = self.integers(operands) {
            return self.set(operands.target, operation.apply(left, right).ok()?);
        }
        self.apart(move |it| {
            let (left, right) = (it.read(&operands.left)?, it.read(&operands.right)?);
            let result = match (left.get(), right.get()) {
                (Some(left), Some(right)) => {
                    operation.apply(Number::Integer(left), Number::Integer(right))
                }
                _ => operation.apply(left.number()?, right.number()?),
            };
            it.set(operands.target, result.ok()?)
        })
    }

    #[inline(always)]
    pub fn compare(&mut self, operands: &Binary, outcomes: &Outcomes) -> Option<bool> {
        let holds = match self.integers(operands) {
            Some((left, right)) => outcomes.given(left.compare(right)),
            None => self.apart(move |it| {
                let (left, right) = (it.read(&operands.left)?, it.read(&operands.right)?);
                Some(outcomes.given(left.number()?.compare(right.number()?)))
            })?,
        };
        self.set(operands.target, holds).map(|()| holds)
    }

    #[inline(always)]
    fn container(&self, source: &Source) -> Option<Id> {
        self.read(source)?.cell()
    }

    #[inline(always)]
    pub fn push(&mut self, vector: &Source, value: u16) -> Option<()> {
        self.apart(move |it| {
            let elements = it.objects.get_mut::<Vector>(it.container(vector)?)?;
            let value = it.slots.get_mut(usize::from(value))?;
            // Growth is charged for by the general step.
            (elements.len() < elements.capacity()).then(|| elements.push_back(value.take()))
        })
    }

    #[inline(always)]
    pub fn pop_last(&mut self, target: u16, vector: &Source) -> Option<()> {
        self.apart(move |it| {
            let old =
                it.peek(target).filter(|old| old.cell().is_none() || old.kind() == Kind::Pinned);
            let vector = old.and(it.container(vector))?;
            let element = it.objects.get_mut::<Vector>(vector)?.pop_back()?;
            it.set(target, element)
        })
    }

    #[inline(always)]
    pub fn point_at_element(&mut self, operands: &Binary) -> Option<()> {
        self.apart(move |it| {
            let (vector, index) = (it.container(&operands.left)?, it.read(&operands.right)?.get()?);
            let position =
                index::element(index, it.objects.get_mut::<Vector>(vector)?.len()).ok()?;
            let pointer = it.objects.point_into(vector, |it: &mut Vector| it.get_mut(position))?;
            it.set(operands.target, pointer)
        })
    }

    #[inline(always)]
    pub fn set_field(&mut self, fields: &Source, key: &Source, value: u16) -> Option<()> {
        self.apart(move |it| {
            let (fields, key): (_, Atom) = (it.container(fields)?, it.read(key)?.get()?);
            let value = it.slots.get_mut(usize::from(value))?;
            let fields = it.objects.get_mut::<Struct>(fields)?;
            let Some(position) = fields.position(key) else {
                return fields.has_room().then(|| fields.add(key, value.take()));
            };
            let field = fields.at(position)?;
            let old = field.peek();
            (old.cell().is_none() || old.kind() == Kind::Pinned).then(|| *field = value.take())?;
            it.objects.free_leaf(old);
            Some(())
        })
    }

    #[inline(always)]
    pub fn point_at_field(&mut self, operands: &Binary) -> Option<()> {
        self.apart(move |it| {
            let (fields, key) = (it.container(&operands.left)?, it.read(&operands.right)?.get()?);
            let position = it.objects.get_mut::<Struct>(fields)?.position(key)?;
            let pointer = it.objects.point_into(fields, |it: &mut Struct| it.at(position))?;
            it.set(operands.target, pointer)
        })
    }
}
