//! What a condition says of other values, on each arm of the `if` that tests it.

use std::cmp::Ordering;
use std::sync::Arc;

use super::operands::Fetched;
use crate::analysis::fault::Problem;
use crate::analysis::run::Run;
use crate::isa::Op;
use crate::types::{Detail, Fact, Guard, Kinds, Name, Place, Relation, Term, Type};

impl Run<'_, '_> {
    /// `not`, `and` and `or` carry what their operands say.
    pub(super) fn logic(&mut self, left: &Fetched, right: &Fetched) -> Type {
        let (a, b) = (left.ty.truth(), right.ty.truth());
        let (left, right) = (self.guard_of(1, left), self.guard_of(2, right));
        let conjunction = |a: Option<bool>, b| {
            if a == Some(false) || b == Some(false) { Some(false) } else { a.and(b) }
        };
        let not = |truth: Option<bool>| truth.map(|truth| !truth);
        let (truth, guard) = match self.at.instruction.op {
            Op::Not => (not(a), left.negated()),
            Op::And => (conjunction(a, b), left.and(right)),
            _ => (not(conjunction(not(a), not(b))), left.negated().and(right.negated()).negated()),
        };
        Type::boolean(truth).with_guard(guard)
    }

    /// The result of a comparison, which comes out as `known` if the operands are constants.
    pub(super) fn comparison(
        &mut self,
        [left, right]: [&Fetched; 2],
        known: Option<bool>,
        test: fn(Ordering) -> bool,
    ) -> Type {
        if self.flow.node(self.at.node).in_cycle
            && let Some((counter, limit)) = left.place.zip(right.ty.as_integer())
        {
            let includes_limit = test(Ordering::Equal) == test(Ordering::Less);
            self.lessons.bound = Some((counter, limit.saturating_sub((!includes_limit).into())));
        }
        let result = Type::boolean(known);
        if !self.root.is_confirming {
            return result;
        } else if known.is_some() {
            self.count_rounds_by(left);
            self.count_rounds_by(right);
            return result;
        }
        let [left, right] = [self.named(1, left), self.named(2, right)];
        let kinds = (left.possible(), right.possible());
        // The kernel would round the right operand first.
        let is_rounded = kinds.0 != Kinds::FLOAT && kinds.1 == Kinds::FLOAT;
        match left.term().zip(right.term()).filter(|_| !is_rounded) {
            Some((left, right)) if left == right => Type::boolean(Some(test(Ordering::Equal))),
            terms => match terms.and_then(|(left, right)| Relation::new(left, right, test)) {
                Some(relation) => {
                    let relation = relation.of_integers(kinds == (Kinds::INTEGER, Kinds::INTEGER));
                    result.with_guard(Guard::testing(Fact::Related(relation)))
                }
                None => result,
            },
        }
    }

    /// What follows from an operand's being true or false. Beyond what `isnull` and `ptrlive` say,
    /// that only matters for telling that a path contradicts itself.
    pub(super) fn guard_of(&mut self, position: usize, condition: &Fetched) -> Guard {
        let mut guard = match condition.ty.detail() {
            Detail::Guard(guard) => Guard::clone(guard),
            _ => Guard::default(),
        };
        if !self.root.is_confirming {
            return guard;
        }
        self.count_rounds_by(condition);
        if let Some(place) = condition.place.filter(|place| place.is_exact()) {
            self.state.link(place);
            guard.extend(Fact::True(place));
        }
        let value = self.named(position, condition).term();
        let is_not_zero = |value| Relation::new(value, Term::Number(0), Ordering::is_ne);
        if let Some(relation) = value.and_then(is_not_zero) {
            let is_whole = condition.ty.possible() == Kinds::INTEGER;
            guard.extend(Fact::Related(relation.of_integers(is_whole)));
        }
        guard
    }

    /// An operand's type. When confirming, a value of which nothing else is known gets a name, so
    /// that what a branch shows of it holds for its copies too.
    #[inline]
    pub(super) fn named(&mut self, position: usize, operand: &Fetched) -> Type {
        self.carry_value(operand);
        if !self.root.gives_names {
            return operand.ty.clone();
        }
        let name = Name { site: self.at.site, operand: position as u8 };
        let known = match operand.ty.detail() {
            // The instruction's other operand is about to take that name, or just has.
            Detail::Named(old) if old.0.site == name.site && old.0 != name => Some(&old.1),
            nameless @ (Detail::None | Detail::Several | Detail::Among(_)) => Some(nameless),
            _ => None,
        };
        let Some((known, place)) = known.zip(operand.place.filter(Place::is_exact)) else {
            return operand.ty.clone();
        };
        // An earlier round or call may have given this name to another value.
        if !self.outcome.names.insert(name) || !self.root.is_outermost() {
            self.state.forget_names(|old| old == name);
        }
        let named = operand.ty.with_detail(Detail::Named(Arc::new((name, known.clone()))));
        self.state.set_type(place, named.clone());
        named
    }

    /// Asks for a loop's rounds to be counted if its bound lets an index reach `size`.
    pub(super) fn suspect_overrun(&mut self, index: &Fetched, size: Option<u32>) {
        if let Some(((counter, most), size)) = self.lessons.bound.zip(size)
            && index.place == Some(counter)
            && most >= size.into()
            && index.ty.as_integer().is_none()
            && self.flow.node(self.at.node).in_cycle
        {
            self.lessons.may_overrun = true;
            if !self.root.is_confirming {
                self.fault(None, Problem::WorthALook, None, false);
            }
        }
    }

    /// Notes that an integer decides a condition in a loop, so that it may be counting the rounds.
    fn count_rounds_by(&mut self, operand: &Fetched) {
        if let Some(place) = operand.place
            && operand.ty.as_integer().is_some()
            && self.flow.node(self.at.node).in_cycle
        {
            self.lessons.counters.note(self.key(place.slot, true));
        }
    }
}
