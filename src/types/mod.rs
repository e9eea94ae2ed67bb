//! Types: descriptions of sets of values. Knows no instruction and no register.
//!
//! A [`Type`] is small and `Copy`. Scalars are stored inline, and everything else is interned by
//! [`Types`], so two types are equal exactly when they compare equal as two words.
//!
//! | Module | Its job |
//! |---|---|
//! | `intern` | Makes compound types and names |
//! | `interval`, `record`, `vector`, `pointer` | One form of type each |
//! | `order`, `join`, `variant` | The lattice, and which shapes a union keeps apart |
//! | `fold` | Recursive types |
//! | `signature`, `print`, `notation`, `parse` | Function types, and the notation both ways |

mod fold;
mod intern;
mod interval;
mod join;
#[cfg(test)]
pub(crate) mod laws;
mod notation;
mod order;
mod parse;
mod pointer;
mod print;
mod record;
mod signature;
mod variant;
mod vector;

use std::hash::{Hash, Hasher};
use std::{fmt, mem, ptr, slice};

use rustc_hash::FxHasher;

pub use self::intern::{Parts, Types};
pub use self::interval::{Interval, Range};
pub use self::parse::{Definitions, Mistake};
pub use self::pointer::{Pointer, Target};
pub use self::print::Printer;
pub use self::record::Record;
pub use self::signature::Signature;
pub use self::variant::{Grain, same_variant};
pub use self::vector::Vector;
use crate::isa::Kinds;
use crate::symbol::Symbol;

/// A set of values. It can include "no value", which is what an empty register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type<'t> {
    /// A value of which only the kind is known. With several kinds it is unknown, and fits any use
    /// that one of them fits. Kinds that are known to occur form a [`Head::Union`] instead.
    Any(Kinds),
    Integer(i64),
    Range(Range),
    /// The bits of an `f64`.
    Float(u64),
    Boolean(bool),
    Atom(Name<'t>),
    Text(Name<'t>),
    String(Name<'t>),
    Bits {
        width: u32,
        is_all_ones: bool,
    },
    Function(Symbol),
    /// One of the processes that the analysis tells apart.
    Process(u32),
    Request {
        is_close: bool,
    },
    /// A value of a native module's own type.
    Native(Name<'t>),
    /// No value of a program, but a number in the machine's own records. Two are never blurred.
    Token(u32),
    /// An unknown value whose type a signature can refer to.
    Variable(u32, Kinds),
    /// A value that an abstract state has named, plus a constant. The state knows its type.
    Symbolic {
        id: u8,
        offset: i32,
    },
    /// Within a [`Head::Family`], one of its members.
    Member(u8, Kinds),
    Node(&'t Node<'t>),
}

/// A compound type.
#[derive(Debug)]
pub struct Node<'t> {
    pub head: Head,
    pub parts: &'t [Type<'t>],
    hash: u64,
    kinds: Kinds,
    contents: Contents,
}

/// What kind of compound a [`Node`] is, and so what its parts mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    /// Any of its parts, which are different variants and no unions themselves.
    Union,
    /// Any value of this kind but the constants in its parts.
    Except(Kinds),
    /// A text of which only the length is known.
    Text,
    /// See [`Vector`].
    Vector,
    /// See [`Record`].
    Struct,
    /// A [`Record`] of the closure's registers.
    Closure(Symbol),
    /// Its tag, then its value.
    Exception,
    /// See [`Pointer`].
    Pointer(Target),
    /// A register whose value `capture` has moved to a place that others share.
    Shared(Target),
    /// A function that a signature describes: its result, then its parameters.
    Callback,
    /// A process that a signature describes, by its result.
    Child,
    /// The members of a recursive type, which refer to each other as [`Type::Member`].
    Family,
    /// One member of the family that is its only part.
    Folded(u8),
}

/// What a type holds at any depth. Traversals use it to skip the parts that they cannot affect.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contents {
    /// The [`root_bit`] of each root that a pointer leads into.
    pub roots: u64,
    /// A bit for each [`Type::Symbolic`].
    pub symbols: u64,
    /// How many types it is made of, counting repeats.
    pub weight: u32,
    pub depth: u8,
    flags: u8,
}

impl Contents {
    pub const POINTER: u8 = 1;
    pub const VIEW: u8 = 1 << 1;
    pub const SHARED: u8 = 1 << 2;
    pub const VARIABLE: u8 = 1 << 3;
    pub const MEMBER: u8 = 1 << 4;
    pub const UNCOPYABLE: u8 = 1 << 5;
    pub const EXPIRED: u8 = 1 << 6;

    #[inline]
    pub fn has(self, flags: u8) -> bool {
        self.flags & flags != 0
    }
}

/// The first root of a second sort. These share no [`root_bit`] with lower ones.
pub const HIGH_ROOT: u32 = 1 << 20;
/// How many of the lowest roots have different bits.
pub const LOW_BITS: u32 = 48;
/// In a set of roots, this says that one of the pointers into them has a [view](Pointer::view).
pub const VIEW_BIT: u64 = 1 << 63;

/// Stands for a root in a set of roots. Several roots share a bit, so such a set can only rule out.
#[inline]
pub const fn root_bit(root: u32) -> u64 {
    // The very first roots are asked about most, so they share theirs with none.
    const RESERVED: u32 = 4;
    1 << match root {
        ..LOW_BITS => root,
        HIGH_ROOT.. => LOW_BITS + root % (VIEW_BIT.ilog2() - LOW_BITS),
        _ => RESERVED + root % (LOW_BITS - RESERVED),
    }
}

/// A set that has at least the [`root_bit`] of each of some low roots.
#[inline]
pub fn root_bits(roots: std::ops::Range<u32>) -> u64 {
    let below = |root: u32| (1u64 << root) - 1;
    match roots.end {
        ..=LOW_BITS => below(roots.end) & !below(roots.start),
        _ => below(LOW_BITS),
    }
}

/// An interned string: an atom, or the contents of a text.
#[derive(Clone, Copy)]
pub struct Name<'t>(&'t (u64, &'t str));

impl<'t> Name<'t> {
    #[inline]
    pub fn text(self) -> &'t str {
        self.0.1
    }
}

impl<'t> Type<'t> {
    /// The type with no value: that of a result which never comes.
    pub const NEVER: Self = Self::Any(Kinds::NONE);
    /// What an empty register or a missing field holds.
    pub const EMPTY: Self = Self::Any(Kinds::EMPTY);
    /// A value of unknown type.
    pub const ANY: Self = Self::Any(Kinds::ANY);
    /// A value of unknown type, or none.
    pub const UNKNOWN: Self = Self::Any(Kinds::ALL);

    #[inline]
    pub fn kinds(self) -> Kinds {
        match self {
            Self::Any(kinds) | Self::Variable(_, kinds) | Self::Member(_, kinds) => kinds,
            Self::Integer(_) | Self::Range(_) => Kinds::INTEGER,
            Self::Float(_) => Kinds::FLOAT,
            Self::Boolean(_) => Kinds::BOOLEAN,
            Self::Atom(_) => Kinds::ATOM,
            Self::Text(_) => Kinds::TEXT,
            Self::String(_) => Kinds::STRING,
            Self::Bits { .. } => Kinds::BITS,
            Self::Function(_) => Kinds::FUNCTION,
            Self::Process(_) => Kinds::PID,
            Self::Request { .. } => Kinds::REQUEST,
            Self::Native(_) => Kinds::OBJECT,
            Self::Token(_) => Kinds::CLASS,
            Self::Symbolic { .. } => Kinds::ANY,
            Self::Node(node) => node.kinds,
        }
    }

    #[inline]
    pub fn contents(self) -> Contents {
        let leaf = Contents { weight: 1, ..Contents::default() };
        match self {
            Self::Node(node) => node.contents,
            Self::Symbolic { id, .. } => Contents { symbols: 1 << id, ..leaf },
            Self::Variable(..) => Contents { flags: Contents::VARIABLE, ..leaf },
            Self::Member(..) => Contents { flags: Contents::MEMBER, ..leaf },
            Self::Request { .. } | Self::Any(Kinds::EXCEPTION | Kinds::REQUEST | Kinds::PORT) => {
                Contents { flags: Contents::UNCOPYABLE, ..leaf }
            }
            _ => leaf,
        }
    }

    /// [`Contents::roots`], which is asked for on every move.
    #[inline]
    pub fn roots(self) -> u64 {
        if let Self::Node(node) = self { node.contents.roots } else { 0 }
    }

    /// Whether it holds a pointer into an abstract state or a symbolic value, and so means something
    /// only in that state.
    #[inline]
    pub fn is_relative(self) -> bool {
        match self {
            Self::Node(node) => node.contents.roots | node.contents.symbols != 0,
            _ => matches!(self, Self::Symbolic { .. }),
        }
    }

    #[inline]
    pub fn head(self) -> Option<Head> {
        if let Self::Node(node) = self { Some(node.head) } else { None }
    }

    #[inline]
    pub fn parts(self) -> &'t [Self] {
        if let Self::Node(node) = self { node.parts } else { &[] }
    }

    #[inline]
    pub fn is_never(self) -> bool {
        matches!(self, Self::Any(Kinds::NONE))
    }

    /// Whether it is certain that there is no value.
    #[inline]
    pub fn is_empty(self) -> bool {
        matches!(self, Self::Any(Kinds::EMPTY))
    }

    #[inline]
    pub fn is_union(self) -> bool {
        matches!(self, Self::Node(Node { head: Head::Union, .. }))
    }

    /// Whether it holds exactly one value.
    #[inline]
    pub fn is_constant(self) -> bool {
        use Type::{Atom, Boolean, Float, Function, Integer, String, Text};
        matches!(
            self,
            Integer(_) | Float(_) | Boolean(_) | Atom(_) | Text(_) | String(_) | Function(_)
        )
    }

    /// Whether a walk through it costs more than looking up the result of an earlier one.
    #[inline]
    fn is_heavy(self) -> bool {
        const LIGHT: u32 = 32;
        let Self::Node(Node { head, contents, .. }) = self else { return false };
        matches!(head, Head::Folded(_)) || contents.weight > LIGHT && contents.depth > 1
    }

    /// Whether it can count as just a value of its kind. Forgetting where a pointer leads would
    /// let a write through it, or its expiry, go unnoticed.
    fn is_forgettable(self) -> bool {
        self.roots() == 0 && !self.contents().has(Contents::EXPIRED | Contents::MEMBER)
    }

    /// The members of a union, or else the type itself.
    #[inline]
    pub fn variants(&self) -> &[Self] {
        match self {
            Self::Node(Node { head: Head::Union, parts, .. }) => parts,
            Self::Any(Kinds::NONE) => &[],
            _ => slice::from_ref(self),
        }
    }

    /// The tag and the value of an exception.
    pub fn exception(self) -> Option<(Self, Self)> {
        match self {
            Self::Node(&Node { head: Head::Exception, parts: &[tag, value], .. }) => {
                Some((tag, value))
            }
            _ => None,
        }
    }
}

/// One word for each type, and the commonest forms first, since interning is mostly hashing.
impl Hash for Type<'_> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(match *self {
            Self::Node(node) => node.hash,
            Self::Atom(name) => name.0.0,
            Self::Integer(value) => value as u64,
            Self::Any(kinds) => !u64::from(kinds.bits()),
            _ => self.rare_hash(),
        });
    }
}

impl Type<'_> {
    fn rare_hash(self) -> u64 {
        let mut state = FxHasher::default();
        mem::discriminant(&self).hash(&mut state);
        match self {
            Self::Node(_) | Self::Atom(_) | Self::Integer(_) | Self::Any(_) => {}
            Self::Range(range) => range.hash(&mut state),
            Self::Float(bits) => bits.hash(&mut state),
            Self::Boolean(flag) | Self::Request { is_close: flag } => flag.hash(&mut state),
            Self::Text(name) | Self::String(name) | Self::Native(name) => name.hash(&mut state),
            Self::Bits { width, is_all_ones } => (width, is_all_ones).hash(&mut state),
            Self::Function(name) => name.hash(&mut state),
            Self::Process(number) | Self::Token(number) => number.hash(&mut state),
            Self::Variable(id, kinds) => (id, kinds).hash(&mut state),
            Self::Symbolic { id, offset } => (id, offset).hash(&mut state),
            Self::Member(member, kinds) => (member, kinds).hash(&mut state),
        }
        state.finish()
    }
}

impl PartialEq for Node<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Node<'_> {}

impl PartialEq for Name<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Name<'_> {}

impl Hash for Name<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.0);
    }
}

impl fmt::Debug for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}
