//! Joining types where paths meet, and narrowing them by use.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHasher;

use super::{Detail, Kinds, Pointer, Type};

impl Type {
    /// The type of a register that has this type on some paths and `other` on the rest.
    #[must_use]
    pub fn join(&self, other: &Self) -> Self {
        let truth = self.truth.filter(|_| self.truth == other.truth);
        let contents = match (self.has_value(), other.has_value()) {
            (_, false) => self.clone(),
            (false, _) => other.clone(),
            // A container's contents stay known, in case it turns out to be the container.
            _ if self.detail.container().is_some() && other.is_plain() => {
                self.clone().with_truth(truth)
            }
            _ if other.detail.container().is_some() && self.is_plain() => {
                other.clone().with_truth(truth)
            }
            _ => self.with_detail(self.detail.join(&other.detail)).with_truth(truth),
        };
        Self {
            possible: self.possible | other.possible,
            certain: self.certain | other.certain,
            numeric: self.numeric || other.numeric,
            sources: self.sources.or(other.sources),
            ..contents
        }
    }

    fn is_plain(&self) -> bool {
        (Kinds::PLAIN | Kinds::EMPTY).contains(self.possible)
            && !matches!(self.detail, Detail::Shared(_))
    }

    /// The type of a value that is one or the other, without saying which on any path: an element
    /// of a vector that holds both, say.
    #[must_use]
    pub fn mix(&self, other: &Self) -> Self {
        match (self.possible.is_none(), other.possible.is_none()) {
            (true, _) => other.clone(),
            (_, true) => self.clone(),
            _ if self == other => self.clone(),
            _ => self.join(other).weakened().settled(),
        }
    }

    /// The type with nothing certain, so that only a use that cannot fit at all is a fault.
    #[must_use]
    pub fn weakened(&self) -> Self {
        let weak = if self.is_compound() {
            self.with_detail(self.detail.weakened())
        } else {
            self.clone()
        };
        Self { certain: Kinds::NONE, numeric: false, ..weak }
    }

    /// The type with its kind made certain, if only one is possible.
    #[must_use]
    pub(crate) fn settled(self) -> Self {
        let Self { certain, numeric, .. } = Self::of(self.possible);
        Self { certain: self.certain | certain, numeric: self.numeric || numeric, ..self }
    }

    /// The type of a value that may also be of `kinds`, without any path saying which.
    #[must_use]
    pub(crate) fn widened(self, kinds: Kinds) -> Self {
        match kinds - self.possible {
            Kinds::NONE => self,
            more => self.mix(&Self::of(more)),
        }
    }

    /// Whether it has one kind, and that is certain.
    pub(crate) fn is_settled(&self) -> bool {
        self.possible.is_single() && self.certain == self.possible
    }

    /// The meet with a set of kinds: what the value must be once a use has accepted it.
    #[must_use]
    pub fn narrowed(&self, accepted: Kinds) -> Self {
        let possible = self.possible & accepted;
        if possible == self.possible {
            return self.clone();
        } else if !possible.intersects(Kinds::ANY) {
            return Self::of(possible);
        }
        let numeric = self.numeric && possible.contains(Kinds::NUMBER);
        let rest = match self.detail.container() {
            Some(kind) if !possible.contains(kind) => self.outline().with_truth(self.truth),
            _ => self.clone(),
        };
        Self { possible, certain: self.certain & accepted, numeric, ..rest }.settled()
    }

    /// Like [`Self::narrowed`], but after a fault too: as if the value had been right.
    #[must_use]
    pub(crate) fn corrected(&self, accepted: Kinds) -> Self {
        if self.possible.intersects(accepted) {
            self.narrowed(accepted)
        } else {
            Self::of(accepted)
        }
    }

    /// The pointer, once a use has accepted its target as one of `accepted`.
    #[must_use]
    pub(crate) fn with_pointee_corrected(&self, accepted: Kinds) -> Self {
        let mut pointer = self.as_pointer();
        pointer.pointee = pointer.pointee.corrected(accepted);
        self.with_pointer(pointer)
    }

    /// What is known of it as a pointer.
    pub(crate) fn as_pointer(&self) -> Pointer {
        match &self.detail {
            Detail::Pointer(pointer) => Pointer::clone(pointer),
            _ => Pointer {
                pointee: self.unknown_part(Kinds::ANY),
                targets: Vec::new(),
                untracked: true,
                expired: None,
            },
        }
    }

    #[must_use]
    pub(crate) fn with_pointer(&self, pointer: Pointer) -> Self {
        self.with_detail(Detail::Pointer(Arc::new(pointer)))
    }

    /// Whether paths differ in a way that can decide if a use is a fault.
    pub(crate) fn is_ambiguous(&self) -> bool {
        let differs_here = match &self.detail {
            Detail::Pointer(pointer) => pointer.is_ambiguous(),
            Detail::Callable(callable) => callable.functions.len() > 1 && !callable.is_mixed,
            Detail::Process(process) => process.joined.at.is_some() && process.joined.maybe_not,
            _ => false,
        };
        let kinds_differ = (!self.certain.is_none() && !self.possible.is_single())
            || (self.numeric && !Kinds::NUMBER.contains(self.possible));
        differs_here || kinds_differ || self.detail.any_part(Self::is_ambiguous)
    }

    /// Whether it is or holds a pointer that has expired on some path.
    pub(crate) fn holds_expired(&self) -> bool {
        matches!(&self.detail, Detail::Pointer(pointer) if pointer.expired.is_some())
            || self.detail.any_part(Self::holds_expired)
    }

    /// Whether its value or size is known on each path, but differs between them.
    #[inline]
    pub(crate) fn has_several_values(&self) -> bool {
        match &self.detail {
            Detail::Vector(vector) => vector.has_several_lengths,
            detail => detail.is_several(),
        }
    }

    #[must_use]
    pub(crate) fn without_several_values(self) -> Self {
        if matches!(self.detail, Detail::Several | Detail::Among(_)) {
            Self { detail: Detail::None, ..self }
        } else {
            self
        }
    }

    /// Hashes its value or size, where that is known.
    pub(crate) fn hash_value(&self, hasher: &mut impl Hasher) {
        if self.is_compound() { self.size().hash(hasher) } else { self.detail.hash(hasher) }
    }

    /// A hash of everything but constants. Types of one shape join without becoming ambiguous.
    pub(crate) fn shape(&self) -> u64 {
        let mut hasher = FxHasher::default();
        self.possible.hash(&mut hasher);
        match &self.detail {
            Detail::Pointer(pointer) => {
                (&pointer.targets, pointer.untracked, pointer.expired.is_some()).hash(&mut hasher)
            }
            Detail::Struct(record) => {
                record.fields().iter().for_each(|(key, _)| key.hash(&mut hasher))
            }
            Detail::Callable(callable) => {
                callable.functions.hash(&mut hasher);
                callable.registers.fields().iter().for_each(|(key, _)| key.hash(&mut hasher));
            }
            Detail::Process(process) => {
                (process.joined.at.is_some(), process.joined.maybe_not).hash(&mut hasher)
            }
            Detail::Vector(vector) => {
                vector.shaped_parts().for_each(|part| hasher.write_u64(part.shape()));
                return hasher.finish();
            }
            _ => {}
        }
        self.detail.for_each_part(|part| hasher.write_u64(part.shape()));
        hasher.finish()
    }
}
