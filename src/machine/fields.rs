//! The fields of a struct.

use rustc_hash::FxHashMap;

use super::value::{Atom, Slot};

/// Up to this many fields are searched one by one, which is quicker than hashing.
const MOST_UNINDEXED: usize = 16;
/// About what a field takes, in its vector and in the index.
const FIELD_WEIGHT: usize = size_of::<(Atom, Slot)>() + size_of::<(Atom, usize)>();

/// The fields are in no particular order.
#[derive(Debug)]
pub(super) struct Struct {
    fields: Vec<(Atom, Slot)>,
    /// The position of each field, once there have been many.
    index: Option<Box<FxHashMap<Atom, usize>>>,
}

impl Struct {
    /// An empty struct with room for a few fields, which nearly every struct is about to get.
    #[inline(always)]
    pub fn new() -> Self {
        Self { fields: Vec::with_capacity(4), index: None }
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// About how many bytes its storage takes. That never shrinks.
    #[inline(always)]
    pub fn weight(&self) -> usize {
        self.fields.capacity() * FIELD_WEIGHT
    }

    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Atom, &Slot)> {
        self.fields.iter().map(|(key, value)| (*key, value))
    }

    #[inline(always)]
    pub fn position(&self, key: Atom) -> Option<usize> {
        match &self.index {
            None => self.fields.iter().position(|field| field.0 == key),
            Some(index) => look_up(index, key),
        }
    }

    /// The value at a position.
    #[inline(always)]
    pub fn at(&mut self, position: usize) -> Option<&mut Slot> {
        self.fields.get_mut(position).map(|(_, value)| value)
    }

    /// Whether another field would leave its weight as it is.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.fields.len() < self.fields.capacity()
    }

    /// Adds a field that it does not have.
    #[inline(always)]
    pub fn add(&mut self, key: Atom, value: Slot) {
        self.fields.push((key, value));
        if self.index.is_some() || self.fields.len() > MOST_UNINDEXED {
            self.extend_index();
        }
    }

    #[inline(never)]
    fn extend_index(&mut self) {
        let index = self.index.get_or_insert_default();
        let missing = index.len()..self.fields.len();
        index.extend(missing.map(|position| (self.fields[position].0, position)));
    }

    #[inline(always)]
    pub fn remove(&mut self, key: Atom) -> Option<Slot> {
        let position = self.position(key)?;
        let (_, value) = self.fields.swap_remove(position);
        if let Some(index) = &mut self.index {
            index.remove(&key);
            index.extend(self.fields.get(position).map(|moved| (moved.0, position)));
        }
        Some(value)
    }
}

#[inline(never)]
fn look_up(index: &FxHashMap<Atom, usize>, key: Atom) -> Option<usize> {
    index.get(&key).copied()
}

/// The keys must all differ.
impl FromIterator<(Atom, Slot)> for Struct {
    fn from_iter<T: IntoIterator<Item = (Atom, Slot)>>(fields: T) -> Self {
        let mut new = Self { fields: fields.into_iter().collect(), index: None };
        if new.fields.len() > MOST_UNINDEXED {
            new.extend_index();
        }
        new
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::symbol::Symbol;

    #[test]
    fn a_struct_behaves_as_a_map_at_every_size() {
        let mut random = fastrand::Rng::with_seed(1);
        for keys in [4, 2 * MOST_UNINDEXED as u32, 200] {
            let (mut fields, mut model) = (Struct::new(), BTreeMap::new());
            for value in 0..3000_i64 {
                let key = Symbol::from_index(random.u32(..keys));
                let removed = fields.remove(Atom(key)).and_then(|slot| slot.peek().get());
                assert_eq!(removed, model.remove(&key));
                if random.bool() {
                    fields.add(Atom(key), value.into());
                    model.insert(key, value);
                }
            }
            assert_eq!(fields.iter().len(), model.len());
        }
    }
}
