//! Sets of integers. Arithmetic on them assumes that a value with no bound does not overflow.

use super::Type;
use crate::isa::Kinds;

/// The integers from `low` to `high`, but for `hole`. The extremes of `i64` stand for no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
    pub hole: Option<i64>,
}

/// An [`Interval`] that fits in a [`Type`]. The extremes of `i32` stand for no bound and no hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    low: i32,
    high: i32,
    hole: i32,
}

impl Interval {
    pub const ALL: Self = Self::new(i64::MIN, i64::MAX);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high, hole: None }
    }

    pub const fn at_least(low: i64) -> Self {
        Self::new(low, i64::MAX)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value) && self.hole != Some(value)
    }

    pub fn includes(self, other: Self) -> bool {
        self.low <= other.low
            && other.high <= self.high
            && self.hole.is_none_or(|hole| !other.contains(hole))
    }

    /// Drops a value. An interval has one hole at most, so a second value may have to stay.
    #[must_use]
    pub fn without(mut self, value: i64) -> Self {
        if value == self.low {
            self.low = self.low.saturating_add(1);
        } else if value == self.high {
            self.high = self.high.saturating_sub(1);
        } else if self.contains(value) {
            self.hole.get_or_insert(value);
        }
        match self.hole {
            Some(hole) if hole <= self.low || hole >= self.high => {
                Self { hole: None, ..self }.without(hole)
            }
            _ => self,
        }
    }

    #[must_use]
    pub fn meet(self, other: Self) -> Self {
        let common = Self::new(self.low.max(other.low), self.high.min(other.high));
        self.hole.into_iter().chain(other.hole).fold(common, Self::without)
    }

    #[must_use]
    pub fn join(self, other: Self) -> Self {
        let hull = Self::new(self.low.min(other.low), self.high.max(other.high));
        let (lower, upper) = if self.low <= other.low { (self, other) } else { (other, self) };
        let gap = (upper.low.checked_sub(lower.high) == Some(2)).then(|| lower.high + 1);
        let is_missing = |&value: &i64| !self.contains(value) && !other.contains(value);
        Self { hole: [self.hole, other.hole, gap].into_iter().flatten().find(is_missing), ..hull }
    }

    /// Whether [`Self::join`] adds no integer of its own.
    pub fn joins_exactly(self, other: Self) -> bool {
        let joined = self.join(other);
        let edges =
            [self, other].map(|it| [it.hole, it.high.checked_add(1), it.low.checked_sub(1)]);
        let mut missing = edges.into_iter().flatten().flatten();
        missing.all(|it| !joined.contains(it) || self.contains(it) || other.contains(it))
    }

    /// Like [`Self::join`], but a bound that moves goes as far as its sign allows.
    #[must_use]
    pub fn widen(self, new: Self) -> Self {
        let joined = self.join(new);
        let signs = joined.signs();
        Self {
            low: if new.low < self.low { signs.low } else { self.low },
            high: if new.high > self.high { i64::MAX } else { self.high },
            hole: joined.hole.filter(|&hole| self.hole == Some(hole)),
        }
    }

    /// All the integers that have the sign of one of these.
    #[must_use]
    pub fn signs(self) -> Self {
        let low = if self.low < 0 { i64::MIN } else { self.low.min(1) };
        Self::new(low, if self.high > 0 { i64::MAX } else { self.high.max(-1) })
    }

    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        let sum =
            |a: i64, b: i64, end| if a == end || b == end { Some(end) } else { a.checked_add(b) };
        match (sum(self.low, other.low, i64::MIN), sum(self.high, other.high, i64::MAX)) {
            (Some(low), Some(high)) => {
                let hole = self.hole.filter(|_| other.low == other.high);
                Self { low, high, hole: hole.and_then(|hole| hole.checked_add(other.low)) }
            }
            _ => Self::ALL,
        }
    }

    #[must_use]
    pub fn shifted(self, by: i64) -> Self {
        self.plus(Self::new(by, by))
    }

    #[must_use]
    pub fn negated(self) -> Self {
        let negate = |bound| if bound == i64::MAX { i64::MIN } else { i64::saturating_neg(bound) };
        Self { low: negate(self.high), high: negate(self.low), hole: self.hole.map(negate) }
    }
}

impl Type<'_> {
    /// The integers that it holds, if it holds nothing else.
    #[inline]
    pub fn interval(self) -> Option<Interval> {
        match self {
            Self::Integer(value) => Some(Interval::new(value, value)),
            Self::Range(Range { low, high, hole }) => Some(Interval {
                low: if low == i32::MIN { i64::MIN } else { low.into() },
                high: if high == i32::MAX { i64::MAX } else { high.into() },
                hole: (hole != i32::MIN).then_some(hole.into()),
            }),
            Self::Any(Kinds::INTEGER) | Self::Variable(_, Kinds::INTEGER) => Some(Interval::ALL),
            _ => None,
        }
    }
}

/// Bounds that do not fit a [`Range`] are moved outwards.
impl From<Interval> for Type<'_> {
    fn from(Interval { low, high, hole }: Interval) -> Self {
        let (min, max) = (i64::from(i32::MIN), i64::from(i32::MAX));
        let range = Range {
            low: low.clamp(min, max - 2) as i32,
            high: high.clamp(min + 2, max) as i32,
            hole: hole.filter(|hole| (min + 2..max - 1).contains(hole)).unwrap_or(min) as i32,
        };
        match range {
            _ if low > high => Self::NEVER,
            _ if low == high => Self::Integer(low),
            Range { low: i32::MIN, high: i32::MAX, hole: i32::MIN } => Self::Any(Kinds::INTEGER),
            _ => Self::Range(range),
        }
    }
}
