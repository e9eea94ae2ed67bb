//! Vectors and structs.

use super::constants::position;
use super::operands::{Fetched, Target};
use crate::analysis::fault::Problem;
use crate::analysis::run::Run;
use crate::analysis::state::{IN_HAND, fate_within};
use crate::analysis::value::{Provenance, Value};
use crate::ir::{Operand, Set};
use crate::isa::{Op, Tag};
use crate::types::{Fate, Key, Kinds, MAX_DEPTH, Place, Record, Type};

/// What happens to one part of a container.
#[derive(Clone, Copy)]
pub(super) enum PartFate {
    Stays,
    MovesTo(Key),
    Taken,
    Destroyed,
    Lost,
}

/// Which element of a vector an instruction means, if that is known.
struct Position {
    at: Option<u32>,
    /// The same, unless another round of a loop may mean another.
    steady: Option<u32>,
}

impl Run<'_, '_> {
    /// Changes a container's type, and tells the links into it what happened to each part. The
    /// value in `hand` goes to the key given, if any, or else is the part taken out.
    pub(super) fn update_container(
        &mut self,
        container: &Fetched,
        ty: Type,
        hand: &mut Value,
        stored_at: Option<Key>,
        parts: impl Fn(Key) -> PartFate,
    ) {
        let Some(place) = container.place else {
            self.state.release(hand, Fate::Lost);
            return self.mutate_somewhere();
        };
        // A container that is put into itself is gone.
        if !self.state.type_at(place).has_value() {
            return self.state.release(hand, Fate::Lost);
        }
        self.state.set_type(place, ty);
        self.state.absorb_links(place.slot, hand);
        if !self.state.get(place.slot).linked {
            return;
        }
        let site = self.at.site;
        let inside = fate_within(place, |path| match path {
            [] => Fate::Changed,
            [key, rest @ ..] => match parts(*key) {
                PartFate::Stays => Fate::Untouched,
                PartFate::MovesTo(key) => Fate::moved_into(place.extended(&[key]), rest),
                PartFate::Taken => Fate::moved_into(Some(IN_HAND), rest),
                PartFate::Destroyed => Fate::Destroyed(site),
                PartFate::Lost => Fate::Lost,
            },
        });
        let destination = stored_at.and_then(|key| place.extended(&[key]));
        let fate = |link: &Place| {
            link.within(&IN_HAND)
                .map_or_else(|| inside(link), |rest| Fate::moved_into(destination, rest))
        };
        hand.ty.relink(&fate);
        self.state.relink(fate);
    }

    /// A fetched container's type now, since taking another operand may have changed its links.
    pub(super) fn current(&self, container: &Fetched) -> Type {
        let now = container
            .place
            .filter(|_| container.ty.has_links())
            .map(|place| self.state.type_at(place));
        now.filter(|now| now.possible() == container.ty.possible())
            .unwrap_or_else(|| container.ty.clone())
    }

    /// The value of a part that is about to be taken out of a container.
    pub(super) fn part_of(&mut self, container: &Fetched, ty: Type) -> Value {
        let whole = container.place.map(|place| self.state.get(place.slot));
        let (linked, captured) =
            whole.map_or((false, false), |whole| (whole.linked, whole.captured));
        Value { linked, captured, ..self.fresh(if ty.has_value() { ty } else { Type::UNKNOWN }) }
    }

    pub(super) fn pack(&mut self) -> Value {
        let Some((first, count)) = self.at.instruction.packed() else {
            return self.made(Type::of(Kinds::VECTOR));
        };
        let packed = u32::from(first.index)..u32::from(first.index) + u32::from(count);
        if let Some(allocated) =
            self.state.allocated.filter(|&allocated| packed.end >= allocated.into())
        {
            self.out_of_range(1, Set::Local, packed.end.into(), allocated.into());
        }
        if count == 0 {
            return self.made(Type::vector(Type::NEVER, Some(0)));
        } else if first.set != Set::Local {
            self.fault(Some(1), Problem::PacksOtherSet, Some(Tag::Exception), true);
            return self.made(Type::of(Kinds::VECTOR));
        } else if self.at.instruction.operands[0].register().is_some_and(|target| {
            target.index > first.index && packed.contains(&target.index.into())
        }) {
            self.fault(Some(0), Problem::PacksItself, Some(Tag::Exception), true);
        }

        let slots = self.layout.locals.start + packed.start..self.layout.locals.start + packed.end;
        self.state.work += u32::from(count);
        slots.clone().for_each(|slot| self.depend_on(slot));
        if let Some((index, slot)) = packed
            .zip(slots.clone())
            .find(|&(_, slot)| !self.state.get(slot).ty.misfit(Kinds::ANY).is_none())
        {
            let Value { ty, provenance, .. } = self.state.get(slot);
            self.fault(
                Some(1),
                Problem::Empty { provenance: *provenance, packed: Some(index as u16) },
                Some(Tag::Exception),
                !ty.has_value(),
            );
        }
        let (mut items, mut vector) = (Vec::new(), self.made(Type::of(Kinds::VECTOR)));
        for slot in slots.clone() {
            let taken =
                self.state.set(slot, Value::new(Type::EMPTY, Provenance::Emptied(self.at.site)));
            self.root.usage.read(&taken);
            items.push(taken.ty.corrected(Kinds::ANY));
            vector.linked |= taken.linked;
            vector.captured |= taken.captured;
        }
        vector.ty = vector.ty.with_items(items);
        if vector.linked {
            let fate = |link: &Place| match slots.contains(&link.slot) {
                true => {
                    Fate::moved_into(IN_HAND.extended(&[Key(link.slot - slots.start)]), link.path())
                }
                false => Fate::Untouched,
            };
            vector.ty.relink(&fate);
            self.state.relink(fate);
        }
        vector
    }

    /// Checks the index operand against a vector with `size` valid positions, and returns the
    /// position that it means. `void` stands for `default`.
    fn element_position(&mut self, vector: &Fetched, size: Option<u32>, default: i64) -> Position {
        let is_written = self.at.instruction.operands[2] != Operand::Void;
        let index = self.fetch(2);
        let is_steady = self.is_steady(&index);
        self.suspect_overrun(&index, size);
        self.by_value(vector);
        let index = if is_written { self.by_value(&index).as_integer() } else { Some(default) };
        // A negative index counts from the length, also where one more position is valid.
        let found = index
            .and_then(|index| position(index, if index < 0 { vector.ty.size() } else { size }));
        if size == Some(0) || (size.is_some() && index.is_some() && found.is_none()) {
            let problem = Problem::Index {
                index: index.unwrap_or(0),
                size: vector.ty.size(),
                of: Kinds::VECTOR,
            };
            self.fault(is_written.then_some(2), problem, Some(Tag::OutOfBounds), true);
        } else if !(size.is_some() && found.is_some()
            || self.at.instruction.op == Op::Vinsert && index == Some(0))
        {
            self.raise_kernel(Tag::OutOfBounds);
        }
        // Whichever index succeeds on a single element means that one.
        let at = found.or((size == Some(1)).then_some(0));
        Position { at, steady: at.filter(|_| is_steady) }
    }

    /// Whether an index is the same in every round of any loop, as a literal stored just before is.
    fn is_steady(&self, index: &Fetched) -> bool {
        let (program, node) = (self.root.program, self.flow.node(self.at.node));
        let body = self.flow.instance_of(self.at.node).body;
        let is_fresh_literal = |place: Place| match self.state.get(place.slot).provenance {
            Provenance::Made(site) => {
                (program.site(body, node.instructions.start as usize)..self.at.site).contains(&site)
                    && matches!(program.instruction(site).op, Op::Integer | Op::Izero)
            }
            _ => false,
        };
        !self.in_loop() || index.place.is_some_and(is_fresh_literal)
    }

    /// The element that the instruction takes. In a loop, that is what it takes in any round.
    fn chosen_element(&mut self, vector: &Type, position: Option<u32>) -> Type {
        let element = self.element_of(vector, position);
        if !self.flow.node(self.at.node).in_cycle || !element.has_value() {
            return element;
        }
        self.lessons.note_element(self.at.position, element.possible());
        match self.plan.varying_elements.get(&self.at.position) {
            Some(&all) => element.widened(all),
            None if self.entry.manner.in_loop => element,
            None => element.settled(),
        }
    }

    pub(super) fn insert_element(&mut self) {
        let (vector, stored) = (self.fetch(0), self.fetch(1));
        let length = vector.ty.size();
        let is_push = self.at.instruction.op == Op::Vpush;
        let at = if is_push {
            length
        } else {
            self.element_position(&vector, length.map(|length| length.saturating_add(1)), 0).at
        };
        let mut value = self.take(1, &stored);
        let ty = self.current(&vector).inserting(at, &value.ty);
        self.update_container(
            &vector,
            ty,
            &mut value,
            Some(at.map_or(Key::SOME_ELEMENT, Key)),
            |key| match at {
                _ if is_push || key == Key::SOME_ELEMENT => PartFate::Stays,
                Some(at) if key.0 < at => PartFate::Stays,
                Some(_) => PartFate::MovesTo(Key(key.0 + 1)),
                None => PartFate::MovesTo(Key::SOME_ELEMENT),
            },
        );
    }

    pub(super) fn pop_element(&mut self) -> Value {
        let vector = self.fetch(1);
        let length = vector.ty.size();
        let Position { at, steady } = self.element_position(&vector, length, -1);
        let element = self.chosen_element(&vector.ty, steady);
        let mut value = self.part_of(&vector, element);
        // After a fault, nothing more is known of the vector.
        let ty = match length {
            Some(0) => vector.ty.outline(),
            _ => vector.ty.removing(steady),
        };
        self.update_container(&vector, ty, &mut value, None, |key| match at {
            _ if length == Some(1) => PartFate::Taken,
            Some(at) if key == Key(at) => PartFate::Taken,
            Some(at) if key.0 < at => PartFate::Stays,
            Some(_) if key != Key::SOME_ELEMENT => PartFate::MovesTo(Key(key.0 - 1)),
            _ => PartFate::Lost,
        });
        value
    }

    pub(super) fn point_at_element(&mut self) -> Value {
        let vector = self.fetch(1);
        let Position { at, steady } = self.element_position(&vector, vector.ty.size(), 0);
        let element = self.chosen_element(&vector.ty, steady);
        self.point_into(
            &vector,
            Some(at.filter(|&at| at < Key::SOME_ELEMENT.0).map_or(Key::SOME_ELEMENT, Key)),
            &element,
        )
    }

    fn point_into(&mut self, container: &Fetched, key: Option<Key>, part: &Type) -> Value {
        container.place.inspect(|&place| self.state.link(place));
        let target = container.place.zip(key).and_then(|(place, key)| place.extended(&[key]));
        self.pointer_to(&part.corrected(Kinds::ANY), target)
    }

    fn field_key(&mut self, position: usize) -> Option<Key> {
        let atom = self.fetch(position);
        self.by_value(&atom).as_literal().map(Key::from)
    }

    /// Checks that a struct has a field, and returns its type.
    fn field(&mut self, owner: &Fetched, record: &Record, key: Option<Key>) -> Type {
        let field = match key {
            Some(key) => record.get(key).clone(),
            None => record.parts().fold(Type::NEVER, |any, part| any.mix(part)),
        };
        if !field.misfit(Kinds::ANY).is_none() {
            let of = self.state.describe(&owner.ty, MAX_DEPTH);
            self.fault(
                Some(2),
                Problem::MissingField { key, of },
                Some(Tag::InvalidFieldAccess),
                !field.has_value(),
            );
        } else if field.possible().contains(Kinds::EMPTY) {
            self.raise_kernel(Tag::InvalidFieldAccess);
        }
        field.corrected(Kinds::ANY)
    }

    /// A program that lists a struct's keys may be testing for one, in ways that we cannot follow.
    /// So from here on, a missing field is never confirmed.
    pub(super) fn keys_of(&mut self, owner: &Fetched) -> Type {
        if let Some(place) =
            owner.place.filter(|_| self.root.is_confirming && owner.ty.is_compound())
        {
            let record = owner.ty.as_record().map(|field| match field.has_value() {
                true if field.possible().contains(Kinds::EMPTY) => field.weakened(),
                true => field.clone(),
                false => Type::ANYTHING,
            });
            self.state.set_type(place, owner.ty.with_record(record));
        }
        let record = owner.ty.as_record();
        let is_exact = !record.rest().has_value()
            && record.fields().iter().all(|(_, field)| !field.possible().contains(Kinds::EMPTY));
        if !is_exact {
            return Type::vector(Type::of(Kinds::ATOM), None).with_truth(owner.ty.truth());
        }
        let keys = record.fields().iter().map(|(key, _)| Type::literal(Kinds::ATOM, key.atom()));
        Type::vector(
            keys.fold(Type::NEVER, |any, key| any.mix(&key)),
            Some(record.fields().len() as u32),
        )
    }

    pub(super) fn insert_field(&mut self) {
        let (owner, key, stored) = (self.fetch(0), self.field_key(1), self.fetch(2));
        let mut value = self.take(2, &stored);
        let old = self.current(&owner);
        let mut record = old.as_record();
        match key {
            Some(key) => record.set(key, value.ty.clone()),
            None => record = record.map(|field| field.mix(&value.ty)),
        }
        self.update_container(
            &owner,
            old.with_record(record),
            &mut value,
            key,
            |field| match key {
                Some(key) if key == field => PartFate::Destroyed,
                Some(_) => PartFate::Stays,
                None => PartFate::Lost,
            },
        );
    }

    pub(super) fn remove_field(&mut self) -> Value {
        let (owner, key) = (self.fetch(1), self.field_key(2));
        let mut record = owner.ty.as_record();
        let field = self.field(&owner, &record, key);
        let mut value = self.part_of(&owner, field);
        match key {
            Some(key) => record.set(key, Type::EMPTY),
            None => record = record.map(|field| field.mix(&Type::EMPTY)),
        }
        self.update_container(&owner, owner.ty.with_record(record), &mut value, None, |field| {
            match key {
                Some(key) if key == field => PartFate::Taken,
                Some(_) => PartFate::Stays,
                None => PartFate::Lost,
            }
        });
        value
    }

    pub(super) fn point_at_field(&mut self, target: Target) -> Option<Value> {
        let (owner, key) = (self.fetch(1), self.field_key(2));
        if target == Target::Void {
            return None;
        }
        let mut record = owner.ty.as_record();
        let field = self.field(&owner, &record, key);
        // Making up a missing field in one element would hide the fault from the next round.
        let is_in_round = self.in_loop() && owner.place.is_some_and(|it| self.state.is_element(it));
        let key = key.filter(|&key| record.get(key).has_value() || !is_in_round);
        if let Some((place, key)) =
            owner.place.zip(key).filter(|&(_, key)| *record.get(key) != field)
        {
            record.set(key, field.clone());
            self.state.set_type(place, owner.ty.with_record(record));
        }
        Some(self.point_into(&owner, key, &field))
    }
}
