//! Vectors: the first elements one by one, and the others in summary.

use super::{Head, Interval, Node, Parts, Type, Types};
use crate::isa::Kinds;
use crate::limits;

/// A view of a vector.
#[derive(Clone, Copy, Debug)]
pub struct Vector<'t> {
    /// Its first elements, which are certainly there.
    pub items: &'t [Type<'t>],
    /// What each later element is. It is [`Type::NEVER`] if there are none.
    pub rest: Type<'t>,
    /// An integer that is no less than the number of `items`.
    pub length: Type<'t>,
}

impl<'t> Type<'t> {
    #[inline]
    pub fn vector(self) -> Option<Vector<'t>> {
        match self {
            Self::Node(&Node {
                head: Head::Vector,
                parts: &[rest, length, ref items @ ..],
                ..
            }) => Some(Vector { items, rest, length }),
            _ => None,
        }
    }
}

impl<'t> Vector<'t> {
    /// Whether every element is known by its position.
    #[inline]
    pub fn is_exact(self) -> bool {
        self.rest.is_never()
    }

    /// Whether positions mean something, as in a tagged message or a pair, rather than being the
    /// places of like things in a list.
    pub fn is_tuple(self) -> bool {
        let [first, others @ ..] = self.items else { return false };
        let is_variable = |item: &Type<'_>| matches!(item, Type::Variable(_, Kinds::ANY));
        self.is_exact()
            && self.items.len() <= limits::TUPLE_ITEMS
            && (matches!(first, Type::Atom(_) | Type::Boolean(_))
                || others.iter().any(|item| {
                    item.kinds() != first.kinds() || is_variable(item) && item != first
                }))
    }

    pub fn item(self, position: usize) -> Type<'t> {
        self.items.get(position).copied().unwrap_or(self.rest)
    }

    /// The types of all its elements.
    pub fn elements(self) -> impl Iterator<Item = Type<'t>> {
        self.items.iter().copied().chain([self.rest])
    }
}

impl<'t> Types<'t> {
    pub fn vector(&self, items: &[Type<'t>], rest: Type<'t>, length: Type<'t>) -> Type<'t> {
        let listed = Type::Integer(items.len() as i64);
        let is_exact = rest.is_never() || length == listed;
        let mut parts = Parts::new();
        parts.extend(if is_exact { [Type::NEVER, listed] } else { [rest, length] });
        parts.extend_from_slice(items);
        self.node(Head::Vector, &parts)
    }

    /// The vector of exactly these elements.
    pub fn tuple(&self, items: &[Type<'t>]) -> Type<'t> {
        self.vector(items, Type::NEVER, Type::NEVER)
    }

    /// A vector of any length.
    pub fn list(&self, element: Type<'t>) -> Type<'t> {
        self.vector(&[], element, Interval::at_least(0).into())
    }

    /// The vector with `change` applied to each element.
    pub fn map_elements(
        &self,
        vector: Vector<'t>,
        mut change: impl FnMut(Type<'t>) -> Type<'t>,
    ) -> Type<'t> {
        let items: Parts<'t> = vector.items.iter().map(|&item| change(item)).collect();
        let rest = if vector.is_exact() { Type::NEVER } else { change(vector.rest) };
        self.vector(&items, rest, vector.length)
    }
}
