//! Sets of the kernel's basic types.

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub};

/// A set of basic types, without their contents.
///
/// [`Kinds::EMPTY`] is a member like the others, so that one join serves registers, struct
/// fields and closure slots, any of which may hold nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kinds(u32);

macro_rules! kinds {
    ($($bit:literal $constant:ident $name:literal,)*) => {
        impl Kinds {
            $(#[doc = concat!("Only `", $name, "`.")] pub const $constant: Self = Self(1 << $bit);)*
            const NAMES: &[&str] = &[$($name),*];
        }
    };
}

kinds! {
    0 INTEGER "integer",
    1 FLOAT "float",
    2 BOOLEAN "boolean",
    3 STRING "string",
    4 TEXT "text",
    5 ATOM "atom",
    6 BITS "bits",
    7 VECTOR "vector",
    8 STRUCT "struct",
    9 POINTER "pointer",
    10 FUNCTION "function",
    11 CLOSURE "closure",
    12 PID "process",
    13 EXCEPTION "exception",
    14 REQUEST "I/O request",
    15 PORT "I/O port",
    16 OBJECT "object",
    17 CLASS "class",
    18 EMPTY "nothing",
}

impl Kinds {
    /// The set with no member.
    pub const NONE: Self = Self(0);
    /// Every type of value.
    pub const ANY: Self = Self(Self::EMPTY.0 - 1);
    /// Every type of value, and no value at all.
    pub const ALL: Self = Self::ANY.or(Self::EMPTY);
    /// Integers and floats.
    pub const NUMBER: Self = Self::INTEGER.or(Self::FLOAT);
    /// Functions and closures.
    pub const CALLABLE: Self = Self::FUNCTION.or(Self::CLOSURE);
    /// What has no other value within it, and names none.
    pub const SCALAR: Self = Self(Self::VECTOR.0 - 1);
    /// What the kernel refuses to copy.
    pub const UNCOPYABLE: Self = Self::EXCEPTION.or(Self::REQUEST).or(Self::PORT);
    /// What the kernel can copy.
    pub const COPYABLE: Self = Self(Self::ANY.0 & !Self::UNCOPYABLE.0);

    /// The union, for constants.
    #[must_use]
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// A bit for each member.
    pub(crate) const fn bits(self) -> u32 {
        self.0
    }

    /// Whether the set has no member.
    pub const fn is_none(self) -> bool {
        self.0 == 0
    }

    /// Whether the set has exactly one member.
    pub const fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }

    /// Whether every member of `other` is in this set.
    pub const fn contains(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    /// Whether the sets share a member.
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Each member, as a set of its own.
    pub fn iter(self) -> impl Iterator<Item = Self> {
        (0..Self::NAMES.len()).map(|bit| Self(1 << bit)).filter(move |&kind| self.contains(kind))
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.or(other)
    }
}

impl BitOrAssign for Kinds {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Kinds {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitAndAssign for Kinds {
    fn bitand_assign(&mut self, other: Self) {
        self.0 &= other.0;
    }
}

impl Sub for Kinds {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// Reads as English: `number or text`.
impl fmt::Display for Kinds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_single() {
            return f.write_str(Self::NAMES[self.0.trailing_zeros() as usize]);
        }
        let mut rest = *self;
        let mut names = Vec::new();
        for (group, name) in
            [(Self::ANY, "any"), (Self::COPYABLE, "copyable value"), (Self::NUMBER, "number")]
        {
            if rest.contains(group) {
                names.push(name);
                rest = rest - group;
            }
        }
        names.extend(rest.iter().map(|kind| Self::NAMES[kind.0.trailing_zeros() as usize]));
        f.write_str(&if names.is_empty() { "never".into() } else { names.join(" or ") })
    }
}

impl fmt::Debug for Kinds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
