//! The instructions on vectors.

use super::operands::Value;
use super::{Flow, Transfer};
use crate::analysis::cfg::slot;
use crate::analysis::domain::{Fate, Location, Orderings, Place, Use};
use crate::analysis::fault::{Problem, Subject};
use crate::ir::{Operand, Set};
use crate::isa::{Kinds, Op};
use crate::limits;
use crate::semantics::index;
use crate::types::{Interval, Parts, Pointer, Type, Vector};

const UNKNOWN: Vector<'_> =
    Vector { items: &[], rest: Type::ANY, length: Type::Any(Kinds::INTEGER) };

impl<'t> Transfer<'_, 't> {
    /// `vector`
    pub(super) fn pack(&mut self) -> Flow<()> {
        let [Operand::Register(target), Operand::Register(first), Operand::Count(count)] =
            *self.instruction.operands
        else {
            return self.write(self.types.tuple(&[]));
        };
        let indexes = i64::from(first.index)..i64::from(first.index) + i64::from(count);
        if count > 0 && first.set != Set::Local {
            self.fault(Some(1), Problem::PacksOtherSet)?;
            return self.write(Type::Any(Kinds::VECTOR));
        }
        if target.index != first.index && indexes.contains(&target.index.into()) {
            self.fault(Some(0), Problem::PacksItself)?;
        }
        if indexes.end >= self.state.registers.into() {
            self.address(1, Set::Local, indexes.end)?;
        }
        let mut sources = Vec::with_capacity(count.into());
        for index in indexes {
            let address = self.address(1, Set::Local, index)?;
            let faults = self.events.faults.len();
            let location = Location::Register(self.unshare(address));
            let value = self.check(1, location, Kinds::ANY, Subject::Value);
            if let Some(fault) = self.events.faults.get_mut(faults) {
                fault.problem = Problem::Empty { packed: Some(index as u16) };
            }
            sources.push((address, value?.raw));
        }
        let target = self.address(0, target.set, target.index.into())?;
        let target = self.unshare(target);
        let items: Vec<_> = sources.iter().map(|it| it.1).collect();
        let (items, rest) = items.split_at(items.len().min(limits::ITEMS));
        let rest = self.state.join_values(self.types, rest.iter().copied());
        let vector = self.types.vector(items, rest, Type::Integer(count.into()));
        self.state.put_bounded(self.types, slot::HAND, vector);
        let roots = sources.iter().fold(0, |all, it| all | it.1.roots());
        self.state.note_escapes(roots, self.in_hand());
        for (position, (address, _)) in (0..).zip(sources) {
            self.state.set(self.types, address, Type::EMPTY);
            self.retarget(address, || {
                Fate::Moved(Place::from(slot::HAND).then(Type::Integer(position)))
            });
        }
        self.deliver(Some(target));
        Ok(())
    }

    /// A view of a vector, which from now on is known to be one.
    #[inline]
    fn open_vector(&mut self, value: &mut Value<'t>) -> Vector<'t> {
        value.ty.vector().unwrap_or_else(|| self.open_unknown_vector(value))
    }

    fn open_unknown_vector(&mut self, value: &mut Value<'t>) -> Vector<'t> {
        let element = match value.ty {
            Type::Variable(id, _) => self.variable(id, Use::Part(Pointer::SOME_ELEMENT)),
            _ => Type::ANY,
        };
        self.refine(value, self.types.list(element));
        value.ty.vector().unwrap_or(UNKNOWN)
    }

    /// A vector's length, with a name if it is not known.
    pub(super) fn length(&mut self, value: &mut Value<'t>) -> Type<'t> {
        let Vector { items, rest, length } = self.open_vector(value);
        if length.is_constant() {
            return length;
        }
        let named = self.state.name(length, self.state.is_free(value.raw));
        if named == length {
            return length;
        }
        self.refine(value, self.types.vector(items, rest, named));
        let kept = self.value_at(value.location).ty.vector();
        kept.map(|vector| vector.length).filter(|&kept| kept == named).unwrap_or(length)
    }

    /// The vector at a location, which other moves may have touched since it was read.
    fn vector_now(&self, value: Value<'t>) -> Vector<'t> {
        self.value_at(value.location).ty.vector().or(value.ty.vector()).unwrap_or(UNKNOWN)
    }

    fn index_or(&mut self, position: usize, default: i64) -> Flow<Type<'t>> {
        Ok(if self.register(position).is_some() {
            self.read(position)?.raw
        } else {
            Type::Integer(default)
        })
    }

    /// Checks an index against a vector's length, and gives its position if that is known.
    fn position(
        &mut self,
        vector: &mut Value<'t>,
        index: Type<'t>,
        operand: usize,
    ) -> Flow<Option<usize>> {
        let is_insertion = self.instruction.op == Op::Vinsert;
        let (length, operand) = (self.length(vector), self.register(operand).map(|_| operand));
        let resolve = if is_insertion { index::insertion } else { index::element };
        let (index, limit) = match (self.state.resolve(index), self.state.resolve(length)) {
            (Type::Integer(index), Type::Integer(length)) => {
                return match resolve(index, length as usize) {
                    Ok(position) => Ok(Some(position)),
                    Err(error) => self.fault(operand, Problem::Value(error)).map(|()| None),
                };
            }
            // An index from the end needs as many elements as its distance from there.
            (Type::Integer(index @ ..0), _) => (Type::Integer(-(index + 1)), Orderings::LESS),
            _ if is_insertion => (index, Orderings::LESS | Orderings::EQUAL),
            _ => (index, Orderings::LESS),
        };
        let possible = self.state.orderings(self.types, index, length);
        let is_empty = !is_insertion && self.state.resolve(length) == Type::Integer(0);
        if is_empty || possible & limit == Orderings::NONE {
            return self.fault(operand, Problem::PastTheEnd).map(|()| None);
        }
        let known = self.state.resolve(index);
        if possible & !limit != Orderings::NONE || known.interval().is_none_or(|it| it.low < 0) {
            if known.is_constant() {
                self.may_throw();
                self.state.assume(self.types, index, length, limit);
            } else {
                self.may_throw_for([index, length]);
            }
        }
        Ok(None)
    }

    /// Like [`Self::position`], but a small constant index makes the elements up to it known one by
    /// one, so that each can be told apart from the others.
    fn known_position(&mut self, value: &mut Value<'t>, index: Type<'t>) -> Flow<Option<usize>> {
        let position = match (self.position(value, index, 2)?, self.state.resolve(index)) {
            (None, Type::Integer(index @ 0..)) if !self.is_unsettled => Some(index as usize),
            (position, _) => position,
        };
        let Vector { items, rest, length } = self.open_vector(value);
        if let Some(last) =
            position.filter(|&it| it >= items.len() && it < limits::TUPLE_ITEMS && !rest.is_never())
        {
            let mut items = Parts::from_slice(items);
            for position in items.len()..=last {
                let item = match rest {
                    Type::Variable(id, _) if self.instruction.op == Op::Vat => {
                        self.variable(id, Use::Part(Type::Integer(position as i64)))
                    }
                    Type::Variable(id, _) => self.variable(id, Use::Popped(self.site)),
                    _ => rest,
                };
                items.push(self.state.name(item, self.state.is_free(value.raw)));
            }
            let at_least = Interval::at_least(items.len() as i64);
            let length = length.interval().map_or(length, |length| length.meet(at_least).into());
            self.refine(value, self.types.vector(&items, rest, length));
        }
        Ok(position)
    }

    /// What any of a vector's elements may be.
    fn any_element(&self, vector: Vector<'t>) -> Type<'t> {
        let element = self.state.join_values(self.types, vector.elements());
        if element.is_never() || self.is_unsettled { Type::ANY } else { element }
    }

    /// `vpush` and `vinsert`
    pub(super) fn insert_element(&mut self) -> Flow<()> {
        let (mut value, element) = (self.read(0)?, self.read(1)?);
        let is_push = self.instruction.op == Op::Vpush;
        let index = if is_push { None } else { Some(self.index_or(2, index::DEFAULT_INSERT)?) };
        self.open_vector(&mut value);
        // The kernel takes the element before it looks at the index.
        self.take(1, element)?;
        if self.is_inside_itself(value) {
            return Ok(());
        }
        let position = match index {
            Some(index) => {
                value = Value { ty: self.value_at(value.location).ty, ..value };
                self.position(&mut value, index, 2)?
                    .or(Some(0).filter(|_| index == Type::Integer(0)))
            }
            None => value.ty.vector().filter(|vector| vector.is_exact()).map(|it| it.items.len()),
        };
        let (vector, element) = (self.vector_now(value), self.in_hand());
        let (mut items, mut rest) = (Parts::from_slice(vector.items), vector.rest);
        let position = position.filter(|&it| it <= items.len() && items.len() < limits::ITEMS);
        match position {
            Some(position) => items.insert(position, element),
            None if is_push => rest = self.state.join_values(self.types, [rest, element]),
            None => {
                rest = self.state.join_values(self.types, items.drain(..).chain([rest, element]))
            }
        }
        let changed = self.types.vector(&items, rest, self.state.plus(vector.length, 1));
        if !is_push {
            self.shift(value.location, |old| position.map(|at| old + i64::from(old >= at as i64)));
        }
        self.state.write(self.types, &mut value.location, changed);
        self.put_within(value.location, step_to(position));
        Ok(())
    }

    /// `vpop`
    pub(super) fn remove_element(&mut self) -> Flow<()> {
        let (target, mut value) = (self.target()?, self.read(1)?);
        let index = self.index_or(2, index::DEFAULT_POP)?;
        let position = self.known_position(&mut value, index)?;
        let vector = self.open_vector(&mut value);
        let (mut items, mut rest) = (Parts::from_slice(vector.items), vector.rest);
        let is_last = self.state.resolve(index) == Type::Integer(-1);
        let lengths = self.state.resolve(vector.length).interval().unwrap_or(Interval::ALL);
        let element = match position {
            Some(position) if position < items.len() => items.remove(position),
            Some(_) => rest,
            None if is_last && lengths.low > items.len() as i64 => rest,
            None => {
                rest = self.any_element(vector);
                items.clear();
                rest
            }
        };
        let length = match self.state.plus(vector.length, -1) {
            _ if self.is_unsettled => Interval::at_least(0).into(),
            length @ Type::Symbolic { .. } if lengths.low > 0 => length,
            _ => lengths.shifted(-1).meet(Interval::at_least(items.len() as i64)).into(),
        };
        let element = match element {
            Type::Variable(id, _) if element == vector.rest => {
                self.variable(id, Use::Popped(self.site))
            }
            _ => element,
        };
        self.state.put(slot::HAND, element);
        self.state.write(self.types, &mut value.location, self.types.vector(&items, rest, length));
        self.retarget_part(value.location, step_to(position), &Fate::Moved(slot::HAND.into()));
        if !is_last {
            self.shift(value.location, |old| position.map(|at| old - i64::from(old > at as i64)));
        }
        self.deliver(target);
        Ok(())
    }

    fn shift(&mut self, vector: Location<'t>, new_position: impl Fn(i64) -> Option<i64>) {
        if vector.root().is_some_and(|root| self.state.is_target(root))
            && let Some(place) = vector.place()
        {
            self.state.shift_elements(self.types, &place, new_position);
        }
    }

    /// `vat`
    pub(super) fn point_at_element(&mut self) -> Flow<()> {
        let (mut value, index) = (self.read(1)?, self.read(2)?.raw);
        let position = self.known_position(&mut value, index)?;
        let vector = self.open_vector(&mut value);
        let element =
            position.map_or_else(|| self.any_element(vector), |position| vector.item(position));
        let pointer = self.pointer_within(value.location, step_to(position), element);
        self.write(if self.is_unsettled { Type::Any(Kinds::POINTER) } else { pointer })
    }

    /// `vlen`
    pub(super) fn count_elements(&mut self) -> Flow<()> {
        let mut vector = self.read(1)?;
        let length = self.length(&mut vector);
        self.write(length)
    }
}

fn step_to<'t>(position: Option<usize>) -> Type<'t> {
    position.map_or(Pointer::SOME_ELEMENT, |position| Type::Integer(position as i64))
}
