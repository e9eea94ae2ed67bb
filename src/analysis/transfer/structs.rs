//! The instructions on structs.

use super::operands::Value;
use super::{Flow, Transfer};
use crate::analysis::cfg::slot;
use crate::analysis::domain::{Fate, Use};
use crate::analysis::fault::Problem;
use crate::isa::Kinds;
use crate::types::{Head, Interval, Parts, Pointer, Record, Type};

impl<'t> Transfer<'_, 't> {
    pub(super) fn new_struct(&mut self) -> Flow<()> {
        self.write(self.types.record(Head::Struct, Type::EMPTY, []))
    }

    /// A view of a struct or a closure, which from now on is known to be one. The fields of a type
    /// variable that have not been looked at are that variable.
    #[inline]
    pub(super) fn open_record(&mut self, value: &mut Value<'t>) -> Record<'t> {
        if value.ty.record().is_none() && value.ty.kinds() == Kinds::STRUCT {
            let rest = if let Type::Variable(id, _) = value.ty {
                Type::Variable(id, Kinds::ALL)
            } else {
                Type::UNKNOWN
            };
            self.refine(value, self.types.record(Head::Struct, rest, []));
        }
        value.ty.record().unwrap_or(Record::UNKNOWN)
    }

    /// The record at a location, which other moves may have touched since it was read.
    pub(super) fn record_now(&self, value: Value<'t>) -> Record<'t> {
        self.value_at(value.location).ty.record().or(value.ty.record()).unwrap_or(Record::UNKNOWN)
    }

    /// `structinsert`
    pub(super) fn insert_field(&mut self) -> Flow<()> {
        let (mut value, key, field) = (self.read(0)?, self.read(1)?.ty, self.read(2)?);
        self.open_record(&mut value);
        self.take(2, field)?;
        if self.is_inside_itself(value) {
            return Ok(());
        }
        let step = if key.is_constant() { key } else { Pointer::SOME_FIELD };
        let fate = Fate::Destroyed(self.site.0);
        if key.is_constant() {
            self.retarget_part(value.location, key, &fate);
        } else if let Some(place) = value.location.place() {
            let keys = self.record_now(value).fields().map(|it| it.0);
            for listed in keys.filter(|&it| self.types.includes(key, it)) {
                self.state.retarget(self.types, &place.clone().then(listed), false, &fate);
            }
        }
        let (types, record, field) = (self.types, self.record_now(value), self.in_hand());
        let or_new = |old| match old {
            Type::Variable(_, Kinds::ALL) => old,
            _ => self.state.join_values(types, [old, field]),
        };
        let changed = match key.variants() {
            [Type::Atom(_)] => types.with_field(record, key, field),
            keys if keys.iter().all(|key| key.is_constant()) => {
                let listed = record.fields().filter(|it| !keys.contains(&it.0));
                types.record(
                    record.head,
                    record.rest,
                    listed.chain(keys.iter().map(|&it| (it, or_new(record.get(it))))),
                )
            }
            _ => types.map_fields(record, or_new),
        };
        self.state.write(types, &mut value.location, changed);
        self.put_within(value.location, step);
        Ok(())
    }

    /// The struct, the step and the field that `structat` or `structremove` finds.
    fn field(&mut self) -> Flow<(Value<'t>, Type<'t>, Type<'t>)> {
        let (mut value, Value { ty: key, raw: named_key, .. }) =
            (self.read(1)?, self.read_variant(2)?);
        let (types, mut record) = (self.types, self.open_record(&mut value));
        let step = if key.is_constant() { key } else { Pointer::SOME_FIELD };
        let mut field = match key {
            Type::Atom(_) => record.get(key),
            _ => self.state.join_values(types, record.fields().map(|it| it.1).chain([record.rest])),
        };
        if field.is_union() && field.parts().contains(&Type::EMPTY) && record.listed(key).is_some()
        {
            let cases = [types.of_kinds(field, Kinds::ANY), Type::EMPTY]
                .map(|it| types.with_field(record, key, it));
            self.split(&mut value.location, &cases);
            value = self.value_at(value.location);
            record = self.open_record(&mut value);
            field = record.get(key);
        }
        if field.is_empty() {
            let (key, of) = (if let Type::Atom(key) = key { Some(key) } else { None }, value.ty);
            self.fault(Some(2), Problem::MissingField { key, of: self.state.describe(types, of) })?;
            let opened = types.record(record.head, Type::UNKNOWN, record.fields());
            self.state.refine(types, &mut value.location, opened);
            return Ok((Value { ty: opened, ..value }, step, Type::ANY));
        }
        let found = match record.rest {
            // What a parameter must have is its requirement, and not something that can throw.
            Type::Variable(id, Kinds::ALL) if record.listed(key).is_none() => {
                let variant = self.variant_of(id, record);
                if !key.is_constant() {
                    self.may_throw_for([named_key]);
                }
                self.variable(variant, Use::Part(step))
            }
            _ if field.kinds().intersects(Kinds::EMPTY) || !key.is_constant() => {
                self.may_throw_for([named_key]);
                types.of_kinds(field, Kinds::ANY)
            }
            _ => field,
        };
        let is_free = self.state.is_free(value.raw);
        let is_copied = || found != field || !self.state.is_exact(types, value.location);
        let is_open = !found.is_constant() && !is_whole(found);
        let found = if key.is_constant() && (is_free || is_open && is_copied()) {
            self.state.name(found, is_free)
        } else {
            found
        };
        if found != field && key.is_constant() {
            self.refine(&mut value, types.with_field(record, key, found));
        }
        Ok((value, step, found))
    }

    /// The variable for an unknown struct, given what is known of its tag by now.
    fn variant_of(&mut self, id: u32, record: Record<'t>) -> u32 {
        let named = record.fields().filter(|it| matches!(it.1, Type::Symbolic { .. }));
        let mut tags = named.map(|(key, field)| (key, self.state.resolve(field)));
        let is_tag = |ty: Type<'t>| {
            matches!(ty, Type::Atom(_)) || ty.head() == Some(Head::Except(Kinds::ATOM))
        };
        let Some((key, tag)) = tags.find(|it| is_tag(it.1)) else { return id };
        let mut variant = |tag| self.shared.variables.take(id, Use::Variant { key, tag }, None);
        // The tags that have been ruled out are variants too, even if nothing is asked of them.
        tag.parts().iter().for_each(|&other| _ = variant(Some(other)));
        variant(Some(tag).filter(|tag| tag.is_constant()))
    }

    /// `structremove`
    pub(super) fn remove_field(&mut self) -> Flow<()> {
        let target = self.target()?;
        let (mut value, step, field) = self.field()?;
        let (types, record) = (self.types, value.ty.record().unwrap_or(Record::UNKNOWN));
        let or_gone = |old: Type<'t>| match old.kinds().intersects(Kinds::EMPTY) {
            true => old,
            false => self.state.join_values(types, [old, Type::EMPTY]),
        };
        let changed = match step {
            Type::Atom(_) => types.with_field(record, step, Type::EMPTY),
            _ => types.map_fields(record, or_gone),
        };
        self.state.put(slot::HAND, field);
        self.state.write(types, &mut value.location, changed);
        self.retarget_part(value.location, step, &Fate::Moved(slot::HAND.into()));
        self.deliver(target);
        Ok(())
    }

    /// `structat`
    pub(super) fn point_at_field(&mut self) -> Flow<()> {
        if self.register(0).is_none() {
            return self.read(1).and_then(|_| self.read(2)).map(drop);
        }
        let (value, step, field) = self.field()?;
        let pointer = self.pointer_within(value.location, step, field);
        self.write(pointer)
    }

    /// `structkeys`
    pub(super) fn list_keys(&mut self) -> Flow<()> {
        let mut value = self.read(1)?;
        let record = self.open_record(&mut value);
        let fields = record.fields().filter(|(_, field)| !field.is_empty());
        let mut keys: Parts<'t> = fields.clone().map(|(key, _)| key).collect();
        let sure = fields.filter(|(_, field)| !field.kinds().intersects(Kinds::EMPTY)).count();
        let is_closed = record.rest.is_empty();
        if is_closed && sure == keys.len() && sure <= crate::limits::ITEMS {
            return self.write(self.types.tuple(&keys));
        }
        let length =
            Interval::new(sure as i64, if is_closed { keys.len() as i64 } else { i64::MAX });
        keys.extend((!is_closed).then_some(Type::Any(Kinds::ATOM)));
        self.write(self.types.vector(&[], self.types.join_all(keys), length.into()))
    }
}

/// Whether a value's outermost shape is all known, so that a name would add nothing.
fn is_whole(ty: Type<'_>) -> bool {
    matches!(
        ty.head(),
        Some(Head::Struct | Head::Vector | Head::Closure(_) | Head::Pointer(_) | Head::Folded(_))
    )
}
