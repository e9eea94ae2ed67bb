//! What one slot of the state holds.

use crate::types::{Site, Type};

/// The instruction that last decided what a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Provenance {
    /// Nothing has touched it since the function began.
    Initial,
    Made(Site),
    /// A use narrowed its type.
    Inferred(Site),
    Emptied(Site),
}

/// Values of one class have the same kind, so a use of one tells the type of all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Class(pub u32);

impl Class {
    pub const NONE: Self = Self(u32::MAX);

    pub fn of_parameter(index: u32) -> Self {
        Self(u32::MAX - 1 - index)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Value {
    pub ty: Type,
    pub provenance: Provenance,
    pub class: Class,
    /// Whether another slot may be of its class.
    pub has_peers: bool,
    /// Whether a pointer, reference or guard may name it or a part of it.
    pub linked: bool,
    /// Whether a closure may share it.
    pub captured: bool,
}

impl Value {
    pub const fn new(ty: Type, provenance: Provenance) -> Self {
        Self {
            ty,
            provenance,
            class: Class::NONE,
            has_peers: false,
            linked: false,
            captured: false,
        }
    }

    pub const fn initial(ty: Type) -> Self {
        Self::new(ty, Provenance::Initial)
    }

    /// Whether a change elsewhere can concern it.
    #[inline]
    pub fn is_tracked(&self) -> bool {
        self.has_peers || self.linked || self.ty.has_links()
    }

    pub fn with_type(&self, ty: Type) -> Self {
        Self { ty, ..*self }
    }

    /// The join with `other`, whose type `join_types` gives, or `None` if that is this value.
    #[inline]
    pub fn joined(
        &self,
        other: &Self,
        join_types: impl FnOnce(&Type, &Type) -> Type,
    ) -> Option<Self> {
        let ty = (self.ty != other.ty)
            .then(|| join_types(&self.ty, &other.ty))
            .filter(|ty| *ty != self.ty);
        let class = if self.class == other.class { self.class } else { Class::NONE };
        let has_peers = class != Class::NONE && (self.has_peers || other.has_peers);
        let (linked, captured) = (self.linked || other.linked, self.captured || other.captured);
        if ty.is_none()
            && (class, has_peers, linked, captured)
                == (self.class, self.has_peers, self.linked, self.captured)
        {
            return None;
        }
        let provenance = if self.ty.has_value() { self.provenance } else { other.provenance };
        Some(Self {
            ty: ty.unwrap_or_else(|| self.ty.clone()),
            provenance,
            class,
            has_peers,
            linked,
            captured,
        })
    }
}
