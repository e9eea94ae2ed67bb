//! What is known of a vector: what any element may be and, while it is short, what each one is.

use std::sync::Arc;

use super::{Detail, Key, Kinds, Type};

/// How many elements are kept apart, and how many types they may have within them.
const MAX_ITEMS: usize = 8;
const MAX_ITEMS_WEIGHT: u16 = 48;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Vector {
    /// What any one element may be. Nothing about it is certain unless the length is known: what
    /// such a vector holds depends on data, not on which path is taken.
    pub element: Type,
    pub length: Option<u32>,
    /// Whether the length is known on every path, but not the same.
    pub has_several_lengths: bool,
    /// Each element in turn, or none if that would say no more than `element`.
    items: Vec<Type>,
}

impl Vector {
    fn uniform(element: Type, length: Option<u32>) -> Self {
        let element = match length {
            Some(0) => Type::NEVER,
            Some(_) => element,
            None => element.weakened(),
        };
        Self { element, length, has_several_lengths: false, items: Vec::new() }
    }

    fn with_items(self, items: Vec<Type>) -> Self {
        let is_worth_keeping = items.len() <= MAX_ITEMS
            && items.iter().map(|item| item.weight).sum::<u16>() <= MAX_ITEMS_WEIGHT
            && items.iter().any(|item| *item != self.element);
        Self { items: if is_worth_keeping { items } else { Vec::new() }, ..self }
    }

    /// The element at `key`.
    pub fn get(&self, key: Key) -> &Type {
        self.items.get(key.0 as usize).unwrap_or(&self.element)
    }

    /// Each element, if there are few enough.
    fn each(&self) -> Option<impl Iterator<Item = &Type>> {
        let length = self.length.filter(|&length| length as usize <= MAX_ITEMS)?;
        Some((0..length).map(|index| self.get(Key(index))))
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = &Type> {
        [&self.element].into_iter().chain(&self.items)
    }

    /// The parts that make up its [shape](Type::shape): not elements that differ only as constants.
    pub(super) fn shaped_parts(&self) -> impl Iterator<Item = &Type> {
        let is_uniform = self.items.iter().all(|item| item.shape() == self.element.shape());
        self.parts().take(if is_uniform { 1 } else { usize::MAX })
    }

    pub(super) fn map(&self, mut change: impl FnMut(&Type) -> Type) -> Self {
        Self { element: change(&self.element), items: Vec::new(), ..*self }
            .with_items(self.items.iter().map(change).collect())
    }

    pub(super) fn join(&self, other: &Self) -> Self {
        let length = self.length.filter(|_| self.length == other.length);
        let is_counted =
            [self, other].iter().all(|it| it.length.is_some() || it.has_several_lengths);
        let element = self.element.join(&other.element);
        let joined = Self {
            element: if is_counted { element } else { element.weakened() },
            length,
            has_several_lengths: is_counted && length.is_none(),
            items: Vec::new(),
        };
        let count = if length.is_some() { self.items.len().max(other.items.len()) } else { 0 };
        let keys = (0..count as u32).map(Key);
        joined.with_items(keys.map(|key| self.get(key).join(other.get(key))).collect())
    }
}

impl Type {
    fn holding(&self, vector: Vector) -> Self {
        let truth = vector.length.map(|length| length > 0);
        self.with_detail(Detail::Vector(Arc::new(vector))).with_truth(truth)
    }

    /// This vector, of `length` elements that may each be an `element`.
    #[must_use]
    pub(crate) fn with_elements(&self, element: Self, length: Option<u32>) -> Self {
        self.holding(Vector::uniform(element, length))
    }

    /// This vector, of just these elements.
    #[must_use]
    pub(crate) fn with_items(&self, items: Vec<Self>) -> Self {
        let element = items.iter().fold(Self::NEVER, |any, item| any.mix(item));
        self.holding(Vector::uniform(element, Some(items.len() as u32)).with_items(items))
    }

    /// What any element of this vector may be.
    pub(crate) fn element(&self) -> Self {
        self.element_at(None)
    }

    /// What the element at a position may be.
    pub(crate) fn element_at(&self, position: Option<u32>) -> Self {
        match &self.detail {
            Detail::Vector(vector) => vector.get(position.map_or(Key::SOME_ELEMENT, Key)).clone(),
            _ => self.unknown_part(Kinds::ANY),
        }
    }

    /// The elements, if they are few and `position` is known to lie among them or `past` beyond.
    fn items_around(&self, position: Option<u32>, past: usize) -> Option<(Vec<Self>, usize)> {
        let (Detail::Vector(vector), Some(position)) = (&self.detail, position) else {
            return None;
        };
        let items: Vec<_> = vector.each()?.cloned().collect();
        ((position as usize) < items.len() + past).then_some((items, position as usize))
    }

    /// This vector with one more element.
    #[must_use]
    pub(crate) fn inserting(&self, position: Option<u32>, new: &Self) -> Self {
        let Some((mut items, position)) = self.items_around(position, 1) else {
            let length = self.size().and_then(|length| length.checked_add(1));
            return self.with_elements(self.element().mix(new), length);
        };
        items.insert(position, new.clone());
        self.with_items(items)
    }

    /// This vector, which is not empty, with one element less.
    #[must_use]
    pub(crate) fn removing(&self, position: Option<u32>) -> Self {
        let Some((mut items, position)) = self.items_around(position, 0) else {
            return self.with_elements(self.element(), self.size().map(|length| length - 1));
        };
        items.remove(position);
        self.with_items(items)
    }

    /// This vector after one element has become `new`.
    pub(super) fn replacing(&self, Key(position): Key, new: Self) -> Self {
        let position = if self.size() == Some(1) { 0 } else { position };
        let Some((mut items, position)) = self.items_around(Some(position), 0) else {
            return self.with_elements(self.element().mix(&new), self.size());
        };
        items[position] = new;
        self.with_items(items)
    }
}
