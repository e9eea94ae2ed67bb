//! The type lattice. Knows nothing of instructions.
//!
//! A [`Type`] stands for what a register holds on each of several paths. It says which kinds are
//! *possible* at all, and which are *certain* on some path. A use is a fault if a certain kind does
//! not fit, or if no possible one does. So "text on one path, integer on another" cannot be
//! incremented, but "a text or an integer from this vector" can.

mod detail;
mod display;
mod kinds;
mod lattice;
#[cfg(test)]
mod laws;
mod links;
mod nested;
mod relations;
mod vector;

use std::sync::Arc;

pub(crate) use self::detail::{
    Assumption, Callable, Detail, Exception, Expiry, Fact, Guard, Joined, Pointer, Process, Record,
};
pub use self::kinds::Kinds;
pub(crate) use self::links::{Fate, Key, Place, Site, Slot};
pub(crate) use self::relations::{Name, Relation, Relations, Term};
use self::vector::Vector;
use crate::symbol::Symbol;

/// How deep types nest. Below this, only the kinds are kept.
pub const MAX_DEPTH: u8 = 6;
/// How many types one type may have within it.
const MAX_WEIGHT: u16 = 512;

/// The parameters of the function under analysis that a value may have come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sources {
    /// One bit for each parameter whose type or value it may have.
    pub direct: u8,
    /// One bit for each parameter that it may be a part of.
    pub inner: u8,
}

impl Sources {
    pub const NONE: Self = Self { direct: 0, inner: 0 };

    /// The bit for a parameter. Those past the last bit share it.
    pub fn bit(parameter: usize) -> u8 {
        1 << parameter.min(7)
    }

    pub fn or(self, other: Self) -> Self {
        Self { direct: self.direct | other.direct, inner: self.inner | other.inner }
    }

    /// The sources of a part of a value that has these.
    pub fn of_part(self) -> Self {
        Self { direct: 0, inner: self.direct }
    }
}

/// What is known of the contents of a register, field or element.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    possible: Kinds,
    certain: Kinds,
    /// Whether it is certainly a number on some path, though not certainly which kind.
    numeric: bool,
    /// What it counts as in a condition, if that is the same on every path.
    truth: Option<bool>,
    sources: Sources,
    // These three follow from the detail, and are kept so as not to walk it.
    has_links: bool,
    depth: u8,
    weight: u16,
    detail: Detail,
}

impl Type {
    /// The bottom of the lattice: no path gets here.
    pub const NEVER: Self = Self::of(Kinds::NONE);
    /// An empty register.
    pub const EMPTY: Self = Self::of(Kinds::EMPTY);
    /// Some value.
    pub const UNKNOWN: Self = Self::of(Kinds::ANY);
    /// Some value, or none.
    pub const ANYTHING: Self = Self::of(Kinds::ANY.or(Kinds::EMPTY));

    /// A value of one of `kinds`, with nothing else known.
    pub const fn of(kinds: Kinds) -> Self {
        let is_single = kinds.is_single();
        Self {
            possible: kinds,
            certain: if is_single { kinds } else { Kinds::NONE },
            numeric: kinds.contains(Kinds::NUMBER) && Kinds::NUMBER.contains(kinds),
            truth: None,
            sources: Sources::NONE,
            has_links: false,
            depth: 0,
            weight: 0,
            detail: Detail::None,
        }
    }

    /// The kinds that it can have.
    pub fn possible(&self) -> Kinds {
        self.possible
    }

    /// Whether it can hold a value at all.
    pub fn has_value(&self) -> bool {
        self.possible.intersects(Kinds::ANY)
    }

    /// The kinds that make a use which accepts `accepted` a fault, or none if it is not one.
    pub fn misfit(&self, accepted: Kinds) -> Kinds {
        if !self.possible.intersects(accepted) {
            self.possible
        } else if self.numeric && !accepted.intersects(Kinds::NUMBER) {
            (self.certain - accepted) | Kinds::NUMBER
        } else {
            self.certain - accepted
        }
    }

    pub(crate) fn integer(value: i64) -> Self {
        Self { truth: Some(value != 0), detail: Detail::Integer(value), ..Self::of(Kinds::INTEGER) }
    }

    pub(crate) fn float(value: f64) -> Self {
        Self {
            truth: Some(value != 0.0),
            detail: Detail::Float(value.to_bits()),
            ..Self::of(Kinds::FLOAT)
        }
    }

    pub(crate) fn boolean(truth: Option<bool>) -> Self {
        Self::of(Kinds::BOOLEAN).with_truth(truth)
    }

    /// A string or atom with known contents.
    pub(crate) fn literal(kind: Kinds, contents: Symbol) -> Self {
        Self { detail: Detail::Literal(contents), ..Self::of(kind) }
    }

    /// A text of a length, or a bit string of a width.
    pub(crate) fn sized(kind: Kinds, size: Option<u32>) -> Self {
        Self { detail: size.map_or(Detail::None, Detail::Size), ..Self::of(kind) }
    }

    pub(crate) fn vector(element: Self, length: Option<u32>) -> Self {
        Self::of(Kinds::VECTOR).with_elements(element, length)
    }

    pub(crate) fn record(record: Record) -> Self {
        Self::of(Kinds::STRUCT).with_record(record)
    }

    pub(crate) fn exception(exception: Exception) -> Self {
        Self::of(Kinds::EXCEPTION).with_detail(Detail::Exception(Arc::new(exception)))
    }

    /// A pointer to `pointee`, which lies at `target` if we know where.
    pub(crate) fn pointer(pointee: &Self, target: Option<Place>) -> Self {
        let pointer = Pointer {
            pointee: pointee.outline(),
            targets: Vec::from_iter(target),
            untracked: target.is_none(),
            expired: None,
        };
        Self::of(Kinds::POINTER).with_detail(Detail::Pointer(Arc::new(pointer)))
    }

    /// A closure's view of a register that it shares, which lies at `owner` if we know where.
    pub(crate) fn shared(owner: Option<Place>) -> Self {
        Self::UNKNOWN.with_detail(Detail::Shared(owner.map(Arc::new)))
    }

    pub(crate) fn truth(&self) -> Option<bool> {
        self.truth
    }

    pub(crate) fn sources(&self) -> Sources {
        self.sources
    }

    pub(crate) fn detail(&self) -> &Detail {
        &self.detail
    }

    pub(crate) fn has_links(&self) -> bool {
        self.has_links
    }

    /// Whether it has other types within it.
    pub(crate) fn is_compound(&self) -> bool {
        self.depth > 0
    }

    pub(crate) fn as_integer(&self) -> Option<i64> {
        match self.detail {
            Detail::Integer(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn as_literal(&self) -> Option<Symbol> {
        match self.detail {
            Detail::Literal(contents) | Detail::Text { contents, .. } => Some(contents),
            _ => None,
        }
    }

    pub(crate) fn as_callable(&self) -> Option<&Callable> {
        match &self.detail {
            Detail::Callable(callable) => Some(callable),
            _ => None,
        }
    }

    /// The length of a text or vector, or the width of a bit string.
    pub(crate) fn size(&self) -> Option<u32> {
        match &self.detail {
            Detail::Size(size) | Detail::Text { length: size, .. } => Some(*size),
            Detail::Vector(vector) => vector.length,
            _ => None,
        }
    }

    #[must_use]
    pub(crate) fn with_truth(self, truth: Option<bool>) -> Self {
        Self { truth, ..self }
    }

    #[must_use]
    pub(crate) fn with_sources(self, sources: Sources) -> Self {
        Self { sources, ..self }
    }

    /// The same kinds with another detail, cut down to the limits on size.
    #[must_use]
    pub(crate) fn with_detail(&self, detail: Detail) -> Self {
        let mut has_links = detail.is_link();
        let (mut depth, mut weight) = (0, 0u16);
        detail.for_each_part(|part| {
            has_links |= part.has_links;
            depth = depth.max(part.depth + 1);
            weight = weight.saturating_add(part.weight + 1);
        });
        let ty = Self { has_links, depth, weight, detail, ..*self };
        if depth > MAX_DEPTH || weight > MAX_WEIGHT { ty.cut_to(depth - 1) } else { ty }
    }

    fn cut_to(&self, depth: u8) -> Self {
        match depth.checked_sub(1) {
            _ if self.depth <= depth => self.clone(),
            Some(depth) => self.with_detail(self.detail.map_parts(|part| part.cut_to(depth))),
            None => self.outline(),
        }
    }

    /// Only the kinds: what stays true of a value however it is changed in place.
    #[must_use]
    pub(crate) fn outline(&self) -> Self {
        Self { truth: None, has_links: false, depth: 0, weight: 0, detail: Detail::None, ..*self }
    }

    /// What is left when the value may have been changed in place.
    #[must_use]
    pub(crate) fn without_contents(&self) -> Self {
        match self.detail {
            Detail::Pointer(_)
            | Detail::Shared(_)
            | Detail::Literal(_)
            | Detail::Text { .. }
            | Detail::Process(_) => self.clone(),
            _ => self.outline(),
        }
    }
}
