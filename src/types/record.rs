//! Values that hold other values under keys: structs, and the registers of closures.

use std::cmp::Ordering;
use std::ops::Range;

use super::{Head, Node, Parts, Type, Types};
use crate::limits;

/// A view of a struct or a closure. Its keys are constant atoms or integers, in order.
#[derive(Clone, Copy, Debug)]
pub struct Record<'t> {
    pub head: Head,
    /// What lies under every key that is not listed. It is [`Type::EMPTY`] if there are no others.
    pub rest: Type<'t>,
    /// Each key, followed by its value.
    entries: &'t [Type<'t>],
}

impl<'t> Type<'t> {
    #[inline]
    pub fn record(self) -> Option<Record<'t>> {
        match self {
            Self::Node(&Node {
                head: head @ (Head::Struct | Head::Closure(_)),
                parts: &[rest, ref entries @ ..],
                ..
            }) => Some(Record { head, rest, entries }),
            _ => None,
        }
    }
}

impl<'t> Record<'t> {
    /// A struct with no fields.
    pub const EMPTY: Self = Self { head: Head::Struct, rest: Type::EMPTY, entries: &[] };
    /// A struct that can have any fields.
    pub const UNKNOWN: Self = Self { rest: Type::UNKNOWN, ..Self::EMPTY };

    #[inline]
    pub fn fields(self) -> impl ExactSizeIterator<Item = (Type<'t>, Type<'t>)> + Clone {
        self.entries.chunks_exact(2).map(|entry| (entry[0], entry[1]))
    }

    #[inline]
    pub fn keys(self) -> impl Iterator<Item = Type<'t>> {
        self.fields().map(|(key, _)| key)
    }

    #[inline]
    pub fn listed(self, key: Type<'t>) -> Option<Type<'t>> {
        self.position(key).map(|at| self.entries[2 * at + 1])
    }

    #[inline]
    fn position(self, key: Type<'t>) -> Option<usize> {
        // Knowing the key's form makes each comparison one of two words.
        match key {
            Type::Atom(name) => {
                self.keys().position(|it| matches!(it, Type::Atom(it) if it == name))
            }
            Type::Integer(number) => {
                Some(self.first_from(number)).filter(|&at| self.entries.get(2 * at) == Some(&key))
            }
            _ => self.keys().position(|it| it == key),
        }
    }

    /// The position of the first key that does not come before an integer.
    fn first_from(self, number: i64) -> usize {
        let (fields, _) = self.entries.as_chunks::<2>();
        fields.partition_point(|&[key, _]| key_order(key, Type::Integer(number)).is_lt())
    }

    /// Where in `entries` the fields with some integer keys lie.
    fn span(self, keys: &Range<i64>) -> Range<usize> {
        2 * self.first_from(keys.start)..2 * self.first_from(keys.end)
    }

    #[inline]
    pub fn get(self, key: Type<'t>) -> Type<'t> {
        self.listed(key).unwrap_or(self.rest)
    }

    /// Each key that either record lists, with what each has under it.
    pub fn zip(self, other: Self) -> impl Iterator<Item = (Type<'t>, Type<'t>, Type<'t>)> + Clone {
        let (mut ours, mut theirs) = (self.entries, other.entries);
        std::iter::from_fn(move || {
            let order = match (ours.first(), theirs.first()) {
                (Some(&a), Some(&b)) => key_order(a, b),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => return None,
            };
            let (mut key, mut a, mut b) = (Type::NEVER, self.rest, other.rest);
            if order.is_le() {
                (key, a, ours) = (ours[0], ours[1], &ours[2..]);
            }
            if order.is_ge() {
                (key, b, theirs) = (theirs[0], theirs[1], &theirs[2..]);
            }
            Some((key, a, b))
        })
    }
}

#[inline]
fn key_order<'t>(a: Type<'t>, b: Type<'t>) -> Ordering {
    match (a, b) {
        (Type::Atom(a), Type::Atom(b)) if a == b => Ordering::Equal,
        (Type::Atom(a), Type::Atom(b)) => a.text().cmp(b.text()),
        (Type::Integer(a), Type::Integer(b)) => a.cmp(&b),
        _ => a.kinds().cmp(&b.kinds()),
    }
}

impl<'t> Types<'t> {
    /// A record with these fields, whose keys differ but may be in any order.
    pub fn record(
        &self,
        head: Head,
        rest: Type<'t>,
        fields: impl IntoIterator<Item = (Type<'t>, Type<'t>)>,
    ) -> Type<'t> {
        let mut parts = Parts::new();
        parts.push(rest);
        for (key, value) in fields.into_iter().filter(|&(_, value)| value != rest) {
            let mut at = parts.len();
            while at > 1 && key_order(key, parts[at - 2]).is_lt() {
                at -= 2;
            }
            if at == parts.len() {
                parts.push(key);
                parts.push(value);
            } else {
                parts.insert_from_slice(at, &[key, value]);
            }
        }
        self.node(head, &parts)
    }

    /// The record with one field replaced. [`Type::EMPTY`] removes it.
    pub fn with_field(&self, record: Record<'t>, key: Type<'t>, value: Type<'t>) -> Type<'t> {
        let mut parts = Parts::new();
        parts.push(record.rest);
        parts.extend_from_slice(record.entries);
        match record.position(key) {
            Some(at) if value == record.rest => drop(parts.drain(2 * at + 1..2 * at + 3)),
            Some(at) => parts[2 * at + 2] = value,
            None if value == record.rest => {}
            None if record.fields().len() >= limits::FIELDS => parts[0] = Type::UNKNOWN,
            None => {
                let at = record.fields().take_while(|it| key_order(it.0, key).is_lt()).count();
                parts.insert_from_slice(2 * at + 1, &[key, value]);
            }
        }
        self.node(record.head, &parts)
    }

    /// A record with only the fields in two ranges of integer keys, the lower range first.
    pub fn select_fields(&self, ty: Type<'t>, keys: [Range<i64>; 2]) -> Type<'t> {
        let Some(record) = ty.record() else { return ty };
        let [low, high] = keys.map(|keys| record.span(&keys));
        let select = || {
            let mut parts = Parts::from_slice(&[record.rest]);
            parts.extend_from_slice(&record.entries[low.clone()]);
            parts.extend_from_slice(&record.entries[high.clone()]);
            self.node(record.head, &parts)
        };
        match low.len() + high.len() {
            count if count == record.entries.len() => ty,
            count if count < Parts::new().inline_size() => select(),
            _ => self.selections.get_or((ty, [low.clone(), high.clone()]), select),
        }
    }

    /// The inverse of [`Self::select_fields`]: a record whose fields in two ranges are another's.
    pub fn replace_fields(
        &self,
        old: Record<'t>,
        keys: [Range<i64>; 2],
        new: Record<'t>,
    ) -> Type<'t> {
        if old.rest != new.rest {
            let is_new =
                |key| matches!(key, Type::Integer(key) if keys.iter().any(|it| it.contains(&key)));
            let fields =
                old.zip(new).map(|(key, old, new)| (key, if is_new(key) { new } else { old }));
            return self.record(old.head, self.join(old.rest, new.rest), fields);
        }
        let (mut parts, mut kept_from) = (Parts::from_slice(&[old.rest]), 0);
        for keys in keys.iter().filter(|keys| !keys.is_empty()) {
            let replaced = old.span(keys);
            parts.extend_from_slice(&old.entries[kept_from..replaced.start]);
            parts.extend_from_slice(&new.entries[new.span(keys)]);
            kept_from = replaced.end;
        }
        parts.extend_from_slice(&old.entries[kept_from..]);
        self.node(old.head, &parts)
    }

    /// The record with `change` applied to the value under every key, listed or not.
    pub fn map_fields(
        &self,
        record: Record<'t>,
        mut change: impl FnMut(Type<'t>) -> Type<'t>,
    ) -> Type<'t> {
        let rest = change(record.rest);
        self.record(record.head, rest, record.fields().map(|(key, value)| (key, change(value))))
    }
}
