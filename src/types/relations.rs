//! What the branches of one path have shown of values that are otherwise unknown.
//!
//! Such a value gets a [`Name`], which its copies share. A path contradicts itself if the
//! [`Relations`] of its branches cannot all hold.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Detail, Fact, Site, Type};
use crate::symbol::Symbol;

/// How many relations a path remembers: the latest.
const MAX_RELATIONS: usize = 16;

/// The value that an operand had when its instruction last ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Name {
    pub site: Site,
    pub operand: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Term {
    Named(Name),
    Number(i64),
    Literal(Symbol),
}

/// A set of the three [`Ordering`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Orderings(u8);

impl Orderings {
    const EACH: [Ordering; 3] = [Ordering::Less, Ordering::Equal, Ordering::Greater];

    fn passing(test: impl Fn(Ordering) -> bool) -> Self {
        Self(Self::EACH.into_iter().filter(|&order| test(order)).map(Self::bit).sum())
    }

    fn bit(order: Ordering) -> u8 {
        1 << (order as i8 + 1)
    }

    fn contains(self, order: Ordering) -> bool {
        self.0 & Self::bit(order) != 0
    }
}

/// How a named value compares with another, or with a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Relation {
    left: Name,
    right: Term,
    orderings: Orderings,
    /// Whether the named value is known to be an integer.
    is_whole: bool,
}

impl Relation {
    /// That comparing `left` with `right` passes `test`, unless both are constants.
    pub fn new(left: Term, right: Term, test: impl Fn(Ordering) -> bool) -> Option<Self> {
        let orderings =
            Orderings::passing(|order| test(if left <= right { order } else { order.reverse() }));
        let Term::Named(name) = left.min(right) else { return None };
        Some(Self { left: name, right: left.max(right), orderings, is_whole: false })
    }

    /// The same, of values that are integers if `is_whole`.
    pub fn of_integers(self, is_whole: bool) -> Self {
        Self { is_whole, ..self }
    }

    pub fn negated(self) -> Self {
        Self { orderings: Orderings::passing(|order| !self.orderings.contains(order)), ..self }
    }

    fn mentions(&self, is_meant: impl Fn(Name) -> bool) -> bool {
        is_meant(self.left) || matches!(self.right, Term::Named(right) if is_meant(right))
    }

    fn has_terms_of(&self, other: &Self) -> bool {
        (self.left, self.right) == (other.left, other.right)
    }

    fn contradicts(&self, other: &Self) -> bool {
        match (self.right, other.right) {
            _ if self.has_terms_of(other) => self.orderings.0 & other.orderings.0 == 0,
            _ if self.left != other.left => false,
            // In halves, so that a float can lie between two neighbouring constants.
            (Term::Number(a), Term::Number(b)) => {
                let [a, b] = [a, b].map(|constant| 2 * i128::from(constant));
                let step = if self.is_whole || other.is_whole { 2 } else { 1 };
                ![a - step, a, a + step, b - step, b, b + step].into_iter().any(|value| {
                    self.orderings.contains(value.cmp(&a))
                        && other.orderings.contains(value.cmp(&b))
                })
            }
            (Term::Literal(_), Term::Literal(_)) => {
                [self, other].iter().all(|it| it.orderings == Orderings::passing(Ordering::is_eq))
            }
            _ => false,
        }
    }
}

/// Relations that all hold, oldest first, and one at most for each pair of terms.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Relations(Option<Arc<[Relation]>>);

impl FromIterator<Relation> for Relations {
    fn from_iter<I: IntoIterator<Item = Relation>>(relations: I) -> Self {
        let relations = Vec::from_iter(relations);
        let latest = &relations[relations.len().saturating_sub(MAX_RELATIONS)..];
        Self((!latest.is_empty()).then(|| latest.into()))
    }
}

impl Relations {
    fn iter(&self) -> impl Iterator<Item = Relation> {
        self.0.as_deref().unwrap_or_default().iter().copied()
    }

    /// Adds a relation. Returns whether it can hold along with the others.
    pub fn assume(&mut self, mut new: Relation) -> bool {
        if let Some(old) = self.iter().find(|old| old.has_terms_of(&new)) {
            new.orderings.0 &= old.orderings.0;
        }
        let can_hold = new.orderings.0 != 0 && !self.iter().any(|old| old.contradicts(&new));
        *self = self.iter().filter(|old| !old.has_terms_of(&new)).chain([new]).collect();
        can_hold
    }

    pub fn extend(&mut self, other: &Self) {
        other.iter().for_each(|relation| _ = self.assume(relation));
    }

    /// Keeps what also holds in `other`. Returns whether that changed anything.
    #[inline]
    pub fn join(&mut self, other: &Self) -> bool {
        if self.0.is_none() {
            return false;
        }
        let in_both = |ours: Relation| {
            let theirs = other.iter().find(|theirs| theirs.has_terms_of(&ours))?;
            let orderings = Orderings(ours.orderings.0 | theirs.orderings.0);
            Some(Relation { orderings, is_whole: ours.is_whole && theirs.is_whole, ..ours })
        };
        let joined: Self = self.iter().filter_map(in_both).collect();
        std::mem::replace(self, joined) != *self
    }

    pub fn forget(&mut self, is_stale: impl Fn(Name) -> bool) {
        *self = self.iter().filter(|relation| !relation.mentions(&is_stale)).collect();
    }
}

impl Type {
    /// What to compare it as, if it is named or a constant.
    pub(crate) fn term(&self) -> Option<Term> {
        match self.detail {
            Detail::Named(ref named) => Some(Term::Named(named.0)),
            Detail::Integer(value) => Some(Term::Number(value)),
            Detail::Float(bits) => Some(f64::from_bits(bits))
                .filter(|value| value.fract() == 0.0)
                .map(|value| Term::Number(value as i64)),
            Detail::Literal(contents) | Detail::Text { contents, .. } => {
                Some(Term::Literal(contents))
            }
            _ => None,
        }
    }

    /// The type without the stale names, or `None` if it has none.
    pub(crate) fn without_names(&self, is_stale: &impl Fn(Name) -> bool) -> Option<Self> {
        self.map_links(&mut |link| match &link.detail {
            Detail::Named(named) if is_stale(named.0) => Some(link.with_detail(named.1.clone())),
            Detail::Guard(guard) => Some(link.with_guard(guard.filtered(|it| match it.fact {
                Fact::Related(relation) if relation.mentions(is_stale) => None,
                _ => Some(it),
            }))),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TESTS: [fn(Ordering) -> bool; 6] = [
        Ordering::is_lt,
        Ordering::is_le,
        Ordering::is_eq,
        Ordering::is_ne,
        Ordering::is_ge,
        Ordering::is_gt,
    ];

    #[test]
    fn two_bounds_contradict_just_when_no_number_meets_both() {
        let name = Term::Named(Name { site: Site(0), operand: 0 });
        let bounds = || TESTS.into_iter().flat_map(|test| (0..3).map(move |limit| (test, limit)));
        for ((first, a), (second, b)) in bounds().flat_map(|a| bounds().map(move |b| (a, b))) {
            for is_whole in [false, true] {
                let relation = |left, right, test| {
                    Relation::new(left, right, test).unwrap().of_integers(is_whole)
                };
                let mut relations = Relations::default();
                assert!(relations.assume(relation(name, Term::Number(a), first)));
                let can_hold = relations.assume(relation(Term::Number(b), name, second));
                let meets_both =
                    |tenths: i64| first(tenths.cmp(&(10 * a))) && second((10 * b).cmp(&tenths));
                let mut numbers = (-10..40).step_by(if is_whole { 10 } else { 1 });
                assert_eq!(can_hold, numbers.any(meets_both));
            }
        }
    }
}
