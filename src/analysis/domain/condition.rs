//! The path condition: what the branches so far have said of symbolic values.

use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr, Not};

use super::{Fact, State};
use crate::isa::Kinds;
use crate::limits;
use crate::types::{Interval, Type, Types};

/// A set of the ways in which two values can compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orderings(u8);

impl Orderings {
    pub const NONE: Self = Self(0);
    pub const LESS: Self = Self(1);
    pub const EQUAL: Self = Self(2);
    pub const GREATER: Self = Self(4);
    /// As a NaN compares with anything, and an atom with a different one.
    pub const UNORDERED: Self = Self(8);
    const ALL: Self = Self(15);

    /// Those that `accepts`.
    pub fn such_that(accepts: impl Fn(Ordering) -> bool) -> Self {
        let all = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        all.into_iter().filter(|&it| accepts(it)).fold(Self::NONE, |all, it| all | Some(it).into())
    }

    fn when(self, is_possible: bool) -> Self {
        if is_possible { self } else { Self::NONE }
    }

    fn has(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    /// The same, with the two values the other way round.
    fn mirrored(self) -> Self {
        let ends =
            Self::LESS.when(self.has(Self::GREATER)) | Self::GREATER.when(self.has(Self::LESS));
        ends | self & (Self::EQUAL | Self::UNORDERED)
    }

    /// The integers that compare like this with one of `other`.
    fn against(self, other: Interval) -> Interval {
        let strict = i64::from(!self.has(Self::EQUAL));
        let past = |bound: i64, by| {
            if bound == i64::MIN || bound == i64::MAX { bound } else { bound + by }
        };
        let low = if self.has(Self::LESS) { i64::MIN } else { past(other.low, strict) };
        let high = if self.has(Self::GREATER) { i64::MAX } else { past(other.high, -strict) };
        let is_excluded = strict == 1 && other.low == other.high;
        if is_excluded {
            Interval::new(low, high).without(other.low)
        } else {
            Interval::new(low, high)
        }
    }
}

impl From<Option<Ordering>> for Orderings {
    fn from(ordering: Option<Ordering>) -> Self {
        match ordering {
            Some(Ordering::Less) => Self::LESS,
            Some(Ordering::Equal) => Self::EQUAL,
            Some(Ordering::Greater) => Self::GREATER,
            None => Self::UNORDERED,
        }
    }
}

impl BitOr for Orderings {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Orderings {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Orderings {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0 & Self::ALL.0)
    }
}

/// The outcome of a comparison that the types of its operands cannot record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Relation<'t> {
    left: Type<'t>,
    right: Type<'t>,
    orderings: Orderings,
}

impl Relation<'_> {
    pub(super) fn is_about_live(&self, facts: &[Fact<'_>]) -> bool {
        [self.left, self.right].into_iter().all(|operand| match operand {
            Type::Symbolic { id, .. } => {
                facts.get(usize::from(id)).is_some_and(|it| !it.ty.is_never())
            }
            _ => true,
        })
    }
}

impl<'t> State<'t> {
    /// How two values can compare.
    pub fn orderings(&self, types: &Types<'t>, left: Type<'t>, right: Type<'t>) -> Orderings {
        let (a, b) = (self.resolve(left), self.resolve(right));
        let is_number = Kinds::NUMBER.contains(a.kinds());
        let by_type = match (left, right, a.interval().zip(b.interval())) {
            (
                Type::Symbolic { id, offset },
                Type::Symbolic { id: other, offset: by },
                intervals,
            ) if id == other && (intervals.is_some() || !is_number) => Some(offset.cmp(&by)).into(),
            (.., Some((a, b))) => {
                Orderings::LESS.when(a.low < b.high)
                    | Orderings::EQUAL.when(!a.meet(b).is_empty())
                    | Orderings::GREATER.when(a.high > b.low)
            }
            _ if is_number => Orderings::ALL,
            _ => {
                let is_within = |constant: &Type<'t>, other| {
                    !constant.is_constant() || types.includes(other, *constant)
                };
                let can_match = a.variants().iter().any(|a| is_within(a, b))
                    && b.variants().iter().any(|b| is_within(b, a));
                Orderings::EQUAL.when(can_match)
                    | Orderings::UNORDERED.when(a != b || !a.is_constant())
            }
        };
        // An integer and a float can compare differently the other way round.
        let is_symmetric = a.kinds() == b.kinds() && a.kinds().is_single();
        self.relations.iter().fold(by_type, |possible, known| match (known.left, known.right) {
            operands if operands == (left, right) => possible & known.orderings,
            operands if operands == (right, left) && is_symmetric => {
                possible & known.orderings.mirrored()
            }
            _ => possible,
        })
    }

    /// Notes that two values compare in one of these ways. Says whether some input makes them, as
    /// opposed to its being a guess.
    pub fn assume(
        &mut self,
        types: &Types<'t>,
        left: Type<'t>,
        right: Type<'t>,
        orderings: Orderings,
    ) -> bool {
        let (a, b) = (self.resolve(left), self.resolve(right));
        // Inputs such as lengths and what `stoi` reads have 32 bits, which their types do not say.
        let is_free = |value: Type<'t>, ty: Type<'t>| match ty {
            Type::Integer(bound) => bound.unsigned_abs() < i32::MAX.unsigned_abs().into(),
            _ => ty.is_constant() || self.is_free(value),
        };
        let mut is_real = is_free(left, a) && is_free(right, b);
        match a.interval().zip(b.interval()) {
            Some((a, b)) => {
                self.narrow_to(left, a.meet(orderings.against(b)).into());
                self.narrow_to(right, b.meet(orderings.mirrored().against(a)).into());
            }
            // Nothing is known of floats, so only a value that can be any float is sure to fit.
            None if Kinds::NUMBER.contains(a.kinds()) => {
                let is_any_float = |ty| matches!(ty, Type::Any(it) if it.contains(Kinds::FLOAT));
                is_real &= left != right && (is_any_float(a) || is_any_float(b));
            }
            None => {
                for (value, ty, other) in [(left, a, b), (right, b, a)] {
                    if other.is_constant() {
                        let is_equal = orderings.has(Orderings::EQUAL);
                        self.narrow_to(
                            value,
                            if is_equal { other } else { types.without(ty, other) },
                        );
                    }
                }
            }
        }
        if self.orderings(types, left, right).has(!orderings) {
            self.use_up_freedom(left);
            self.use_up_freedom(right);
            let has_identity =
                |value: Type<'t>| value.is_constant() || matches!(value, Type::Symbolic { .. });
            if has_identity(left) && has_identity(right) {
                if self.relations.len() == limits::RELATIONS {
                    self.relations.remove(0);
                }
                self.relations.push(Relation { left, right, orderings });
            }
        }
        is_real
    }

    fn narrow_to(&mut self, value: Type<'t>, ty: Type<'t>) {
        if !ty.is_never() {
            self.narrow(value, ty);
        }
    }

    /// Notes whether a value counts as true, where its type cannot. Says whether some input makes
    /// it so.
    pub fn assume_truth(&mut self, value: Type<'t>, truth: bool) -> bool {
        let Type::Symbolic { id, .. } = value else { return false };
        let fact = &mut self.facts[usize::from(id)];
        fact.truth = Some(truth);
        if fact.ty.kinds() == Kinds::BOOLEAN {
            fact.ty = Type::Boolean(truth);
        }
        std::mem::take(&mut fact.is_free) && !matches!(fact.ty, Type::Node(_))
    }
}
