//! The order of the lattice: when one type includes another.

use super::pointer::covers_path;
use super::{Head, Target, Type, Types};

impl<'t> Types<'t> {
    /// Whether every value of `small` is one of `large`. It may say no where a proof is too hard,
    /// as when `small` lies across two variants of `large`.
    #[inline]
    pub fn includes(&self, large: Type<'t>, small: Type<'t>) -> bool {
        large == small || Inclusion { types: self, assumed: Vec::new() }.holds(large, small)
    }
}

struct Inclusion<'a, 't> {
    types: &'a Types<'t>,
    /// The pairs of recursive types that are being compared. Meeting one again closes the proof.
    assumed: Vec<(Type<'t>, Type<'t>)>,
}

impl<'t> Inclusion<'_, 't> {
    fn holds(&mut self, large: Type<'t>, small: Type<'t>) -> bool {
        if large == small || small.is_never() {
            return true;
        }
        if !large.kinds().contains(small.kinds()) {
            return false;
        }
        if small.is_union() {
            return small.parts().iter().all(|&small| self.holds(large, small));
        }
        match (large, small) {
            (Type::Any(_), _) => small.is_forgettable(),
            (Type::Variable(a, _), Type::Variable(b, _)) => a == b,
            (Type::Range(_), _) => {
                large.interval().zip(small.interval()).is_some_and(|(a, b)| a.includes(b))
            }
            (Type::Bits { width, is_all_ones: false }, Type::Bits { width: other, .. }) => {
                width == other
            }
            (Type::Node(node), _) => match (node.head, small.head()) {
                (Head::Union, _) => node.parts.iter().any(|&large| self.holds(large, small)),
                (Head::Except(_), None) => small.is_constant() && !node.parts.contains(&small),
                (Head::Except(_), Some(Head::Except(_))) => {
                    node.parts.iter().all(|excluded| small.parts().contains(excluded))
                }
                (Head::Folded(_), _) | (_, Some(Head::Folded(_))) => self.unfolded(large, small),
                _ => self.compounds(large, small),
            },
            _ => false,
        }
    }

    fn unfolded(&mut self, large: Type<'t>, small: Type<'t>) -> bool {
        self.types.count_work();
        if self.assumed.contains(&(large, small)) {
            return true;
        }
        if let Some(holds) = self.types.inclusions.get(&(large, small)) {
            return holds;
        }
        let known = self.assumed.len();
        self.assumed.push((large, small));
        let holds = self.holds(self.types.unfold(large), self.types.unfold(small));
        if !holds {
            self.assumed.truncate(known);
        }
        // A proof can rest on what an outer one assumes.
        if !holds || known == 0 {
            self.types.inclusions.insert((large, small), holds);
        }
        holds
    }

    fn compounds(&mut self, large: Type<'t>, small: Type<'t>) -> bool {
        self.types.count_work();
        if let (Some(a), Some(b)) = (large.record(), small.record()) {
            let fields = a.zip(b).map(|(_, large, small)| (large, small));
            return a.head == b.head && self.all(fields.chain([(a.rest, b.rest)]));
        }
        if let (Some(a), Some(b)) = (large.vector(), small.vector()) {
            let items = b.items.iter().enumerate().map(|(at, &small)| (a.item(at), small));
            return a.items.len() <= b.items.len()
                && self.all([(a.length, b.length), (a.rest, b.rest)].into_iter().chain(items));
        }
        if let (Some(a), Some(b)) = (large.pointer(), small.pointer()) {
            return match (a.target, b.target) {
                (Target::Expired { .. }, Target::Expired { .. }) => true,
                _ => {
                    a.target == b.target
                        && covers_path(a.path, b.path)
                        && (a.view.is_never() || !b.view.is_never() && self.holds(a.view, b.view))
                }
            };
        }
        matches!(large.head(), Some(Head::Exception | Head::Child | Head::Text))
            && large.head() == small.head()
            && self.all(large.parts().iter().copied().zip(small.parts().iter().copied()))
    }

    /// Scalars go first, so that a differing tag saves the walk through the rest.
    fn all(&mut self, pairs: impl Iterator<Item = (Type<'t>, Type<'t>)> + Clone) -> bool {
        let is_scalar = |&(_, small): &(Type<'t>, Type<'t>)| small.head().is_none();
        let compounds = pairs.clone().filter(|pair| !is_scalar(pair));
        pairs.filter(is_scalar).chain(compounds).all(|(large, small)| self.holds(large, small))
    }
}
